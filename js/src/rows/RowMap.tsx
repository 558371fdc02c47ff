import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Host } from "../host";
import { whole } from "../numbers";
import type { Selection } from "../selection";
import { useSize } from "../size";
import type { Brush } from "../wire";
import { useAxes } from "./axes";
import { type Rows, sizeOf } from "./covered";
import { MOST_POINTS, type Plot, type Point, paint, plotOf, rowNear } from "./plot";

interface Props {
  host: Host;
  selection: Selection;
  rows: Rows;
}

const pointOf = (event: MouseEvent): Point => [event.offsetX, event.offsetY];

function brushOf(plot: Plot, axes: number[], from: Point, to: Point): Brush {
  const [a, b] = [plot.positionsAt(from), plot.positionsAt(to)];
  const range = (side: 0 | 1): Point => [Math.min(a[side], b[side]), Math.max(a[side], b[side])];
  return { axes, ranges: [range(0), range(1)] };
}

function rectangle(plot: Plot, { ranges: [x = [0, 0], y = [0, 0]] }: Brush) {
  const [[left, top], [right, bottom]] = [plot.pointAt([x[0], y[1]]), plot.pointAt([x[1], y[0]])];
  return {
    left: `${left}px`,
    top: `${top}px`,
    width: `${right - left}px`,
    height: `${bottom - top}px`,
  };
}

export function RowMap({ host, selection, rows }: Props) {
  const { view, hovered, pinned, active } = selection;
  const lit = selection.inHovered ?? selection.inPinned;
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const [chosen, setChosen] = useState(pinned?.brush?.axes ?? [0, 1]);
  const [loaded, stale] = useAxes(host, chosen);
  const [x, y] = loaded ?? [];
  const plot = useMemo(() => x && y && plotOf(x, y, size), [x, y, size]);
  const anchor = useRef<Point | null>(null);
  const dragged = useRef<Brush | null>(null);

  const repaint = () => {
    if (canvas.current && plot) paint(canvas.current, plot, rows, lit);
  };
  useLayoutEffect(repaint, [plot, rows, lit]);
  // Lab hides the page while it swaps themes, so no transition runs. It names the theme on the body.
  useLayoutEffect(() => {
    const observer = new MutationObserver(repaint);
    observer.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
    return () => observer.disconnect();
  });

  const move = (event: PointerEvent) => {
    if (!plot || stale) return;
    const [from, here] = [anchor.current, pointOf(event)];
    if (!from) {
      const row = rowNear(plot, here);
      if (row !== hovered?.row) selection.hover(row === undefined ? null : { row });
    } else if (Math.hypot(here[0] - from[0], here[1] - from[1]) > 4) {
      dragged.current = brushOf(plot, chosen, from, here);
      selection.hover({ brush: dragged.current });
    }
  };
  const start = (event: PointerEvent) => {
    canvas.current?.setPointerCapture(event.pointerId);
    [anchor.current, dragged.current] = [pointOf(event), null];
  };
  const finish = (event: PointerEvent) => {
    if (!plot || stale || !anchor.current) return;
    const [brush, row] = [dragged.current, rowNear(plot, pointOf(event))];
    selection.pin(brush ? { brush } : row === undefined ? null : { row });
    selection.hover(null);
  };

  const total = rows.leaves.length;
  const ring = active?.row === undefined ? undefined : plot?.at(active.row);
  const brush = hovered?.brush ?? pinned?.brush;
  const box =
    plot && brush?.axes.join() === [x?.number, y?.number].join() && rectangle(plot, brush);
  return (
    <div class="rx-map">
      <div class="rx-toolbar">
        {["x", "y"].map((side, place) => (
          <label key={side}>
            {side}
            <select
              aria-label={`${side} axis`}
              value={chosen[place]}
              onChange={(e) =>
                setChosen(
                  chosen.map((old, i) => (i === place ? e.currentTarget.selectedIndex : old)),
                )
              }
            >
              {view.axes.map((name, i) => (
                <option key={i} value={i}>
                  {name}
                </option>
              ))}
            </select>
          </label>
        ))}
      </div>
      <div class="rx-plot" data-stale={stale}>
        {/* A new theme changes the canvas's CSS colour, whose transition asks for a repaint. */}
        <canvas
          ref={canvas}
          role="img"
          aria-label={`Map of the ${view.source}`}
          onTransitionEnd={repaint}
          onPointerDown={start}
          onPointerMove={move}
          onPointerUp={finish}
          onLostPointerCapture={() => {
            anchor.current = null;
          }}
          onPointerLeave={() => selection.hover(null)}
        />
        {box && <div class="rx-brush" style={box} />}
        {ring && <div class="rx-ring" style={{ left: `${ring[0]}px`, top: `${ring[1]}px` }} />}
      </div>
      <small class="rx-line">
        <span class="rx-lit-count">
          {lit && `${whole(sizeOf(lit))} of `}
          {whole(total)} {view.source}
        </span>
        {rows.answers.length > 0 && <span>✕ {view.kind} ≠ model</span>}
      </small>
      {total > MOST_POINTS && (
        <small>A sample of {whole(MOST_POINTS)} is drawn; counts are exact.</small>
      )}
    </div>
  );
}
