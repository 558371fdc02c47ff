import { Fragment } from "preact";
import { conditionProps, isMet, type Place } from "./Conditions";
import { sum } from "./numbers";
import type { Line, Test } from "./wire";

const mostOf = (line: Line) => Math.max(...line.bands.map((band) => band.points));
/** Without the noise that adding decimals in binary leaves. */
const shown = (points: number) => Number(points.toPrecision(12));

/** A line for each column. For a hovered row, the bars fill to its points, which are added up. */
export function PointsTable({ test: { heading, lines }, place }: { test: Test; place: Place }) {
  const longest = Math.max(...lines.map(mostOf));
  const hasRow = isMet(place, lines[0]?.bands[0]?.condition ?? 0) !== undefined;
  const scored = (line: Line) =>
    line.bands.find((band) => isMet(place, band.condition))?.points ?? line.otherwise;
  const share = (points: number) => `${(100 * Math.max(points, 0)) / longest}%`;
  return (
    <div class="rx-points">
      <span class="rx-quantifier">{heading}</span>
      <b class="rx-total">{hasRow && `this row: ${shown(sum(lines.map(scored)))}`}</b>
      {lines.map((line, i) => (
        <Fragment key={i}>
          <span class="rx-column">{line.name}</span>
          <span
            class="rx-most"
            style={{
              "--rx-most": share(mostOf(line)),
              "--rx-scored": share(hasRow ? scored(line) : mostOf(line)),
            }}
          />
          <span class="rx-bands">
            {line.bands.map(({ text, points, condition }) => (
              <span key={condition} class="rx-band" {...conditionProps(place, condition)}>
                {text}: <b>{points}</b>
              </span>
            ))}
          </span>
        </Fragment>
      ))}
    </div>
  );
}
