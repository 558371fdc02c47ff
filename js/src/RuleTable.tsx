import { Fragment } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Conditions } from "./Conditions";
import { ClassName } from "./classes";
import { Kept } from "./Kept";
import { counted, percent, sum, whole } from "./numbers";
import { isOnPath, type Linked, nodeAt, pointing } from "./scene";
import type { Drawing } from "./wire";

const COLUMNS = { length: "Conditions", size: "Rows", fidelity: "Fidelity" };
/** Rules are drawn this many at a time, as the list is scrolled. */
const BATCH = 30;
type Column = keyof typeof COLUMNS;

function measured(drawing: Drawing) {
  return drawing.rules.map((rule) => {
    const { label, counts, agree } = nodeAt(drawing, rule.node);
    const used = rule.groups.flatMap((group) => group.conditions);
    const size = sum(counts);
    const features = used.map((condition) => drawing.conditions[condition]?.feature ?? "");
    const fidelity = size && agree !== null ? agree / size : -1;
    return { ...rule, label, agree, size, used, features, fidelity, length: used.length };
  });
}

function Filter(props: {
  label: string;
  options: string[];
  value: string;
  choose(value: string): void;
}) {
  return (
    <select
      aria-label={`Filter by ${props.label}`}
      value={props.value}
      onChange={(e) => props.choose(e.currentTarget.value)}
    >
      <option value="">Any {props.label}</option>
      {props.options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}

export function RuleTable({ linked, flow }: { linked: Linked; flow: number[] | null }) {
  const { drawing } = linked;
  const [sort, setSort] = useState({ by: "size" as Column, sign: -1 });
  const [head, setHead] = useState("");
  const [chosenFeature, setFeature] = useState("");
  const [closed, setClosed] = useState<Record<number, boolean>>({});
  const [limit, setLimit] = useState(BATCH);
  const all = useMemo(() => measured(drawing), [drawing]);
  const features = useMemo(() => [...new Set(all.flatMap((rule) => rule.features))].sort(), [all]);
  const feature = features.includes(chosenFeature) ? chosenFeature : "";
  const rules = all
    .filter((rule) => !head || drawing.classes[rule.label] === head)
    .filter((rule) => !feature || rule.features.includes(feature))
    .sort((a, b) => a.label - b.label || sort.sign * (a[sort.by] - b[sort.by]));
  const unfolded = rules.filter((rule) => !closed[rule.label]);
  const drawn = unfolded.slice(0, limit);
  const lastLabel = unfolded[limit]?.label ?? drawing.classes.length;
  const drawMore = ({ scrollTop, scrollHeight, clientHeight }: Element) =>
    scrollHeight - scrollTop < 2 * clientHeight &&
    limit < unfolded.length &&
    setLimit(limit + BATCH);
  const direction = sort.sign < 0 ? "descending" : "ascending";

  const ruleRow = ({ node, groups, label, size, agree }: (typeof all)[number]) => (
    <tr
      class="rx-rule"
      tabIndex={0}
      data-node={node}
      data-lit={isOnPath(linked, node)}
      data-pinned={linked.pinned === node}
      onClick={() => linked.pin(node)}
      onKeyDown={(e) => e.key === "Enter" && linked.pin(node)}
      {...pointing(linked, { node })}
    >
      <td>
        <ClassName label={label} classes={drawing.classes} />
      </td>
      <td>
        <div class="rx-groups">
          {groups.length === 0 && "always"}
          {groups.map((group, i) => (
            <Fragment key={i}>
              <span class="rx-muted">{i === 0 ? "if" : "and"}</span>
              <Conditions
                linked={linked}
                group={group}
                node={node}
                withinNode={false}
                ticked={isOnPath(linked, node)}
              />
            </Fragment>
          ))}
        </div>
      </td>
      <td class="rx-number">
        {flow && `${whole(flow[node] ?? 0)} of `}
        {whole(size)}
      </td>
      <td class="rx-number">{percent(agree, size)}</td>
    </tr>
  );

  const keptRow = (rule: (typeof all)[number]) => {
    const { rows, pinned, target } = linked;
    const touched = isOnPath(linked, rule.node) || rule.used.includes(target?.condition ?? -1);
    const inputs = [drawing, rows, pinned, flow, touched && target];
    return <Kept key={rule.node} inputs={inputs} draw={() => ruleRow(rule)} />;
  };

  return (
    <div class="rx-rules">
      <div class="rx-toolbar">
        <Filter label="class" options={drawing.classes} value={head} choose={setHead} />
        <Filter label="feature" options={features} value={feature} choose={setFeature} />
        <span class="rx-muted">
          {rules.length} of {counted(all.length, "rule")}
        </span>
      </div>
      <div class="rx-scroll" onScroll={(e) => drawMore(e.currentTarget)}>
        <table aria-label="Rules">
          <thead>
            <tr>
              <th>Conclusion</th>
              {(Object.keys(COLUMNS) as Column[]).map((by) => (
                <th
                  key={by}
                  class={by === "length" ? "rx-wide" : "rx-number"}
                  aria-sort={by === sort.by ? direction : undefined}
                >
                  <button
                    type="button"
                    class="rx-plain"
                    onClick={() => setSort({ by, sign: by === sort.by ? -sort.sign : -1 })}
                  >
                    {COLUMNS[by]}
                    {by === sort.by && (sort.sign < 0 ? " ↓" : " ↑")}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          {drawing.classes.map((name, label) => {
            const own = rules.filter((rule) => rule.label === label);
            return (
              own.length > 0 &&
              label <= lastLabel && (
                <tbody key={label}>
                  <tr class="rx-heading">
                    <td colSpan={4}>
                      <button
                        type="button"
                        class="rx-plain"
                        aria-expanded={!closed[label]}
                        onClick={() => setClosed({ ...closed, [label]: !closed[label] })}
                      >
                        {closed[label] ? "▸" : "▾"} <b>{name}</b>{" "}
                        <span class="rx-muted">{counted(own.length, "rule")}</span>
                      </button>
                    </td>
                  </tr>
                  {drawn.filter((rule) => rule.label === label).map(keptRow)}
                </tbody>
              )
            );
          })}
        </table>
      </div>
    </div>
  );
}
