import { useMemo, useState } from "preact/hooks";
import { ClassName } from "../classes";
import { Kept } from "../Kept";
import { counted, percent, sum, whole } from "../numbers";
import { isOnPath, type Linked, partAt, pointing } from "../scene";
import type { Drawing, Section } from "../wire";
import { Body } from "./Body";

const COLUMNS = { length: "Conditions", size: "Rows", fidelity: "Fidelity" };
/** Rules are drawn this many at a time, as the list is scrolled. */
const BATCH = 30;
type Column = keyof typeof COLUMNS;

function measured(drawing: Drawing) {
  return drawing.rules.map((rule) => {
    const { label, counts, agree } = partAt(drawing, rule.node);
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
  const [chosenHead, setHead] = useState("");
  const [chosenFeature, setFeature] = useState("");
  const [withDefinitions, setWithDefinitions] = useState(false);
  const [closed, setClosed] = useState<Record<string, boolean>>({});
  const [limit, setLimit] = useState(BATCH);
  const isTree = drawing.kind === "tree";
  const sectionAt = (section: number) => drawing.sections[section] as Section;
  const every = useMemo(() => measured(drawing), [drawing]);
  const all = useMemo(
    () => every.filter((rule) => withDefinitions || !sectionAt(rule.section).definition),
    [every, withDefinitions],
  );
  const definitions = every.filter((rule) => sectionAt(rule.section).definition).length;
  const heads = [...new Set(all.map((rule) => rule.section).sort((a, b) => a - b))].map(
    (section) => sectionAt(section).name,
  );
  const head = heads.includes(chosenHead) ? chosenHead : "";
  // A rule set's default has a line of its own, but is no rule.
  const count = (some: typeof all) =>
    some.filter((rule) => rule.node !== sectionAt(rule.section).node).length;
  const features = useMemo(() => [...new Set(all.flatMap((rule) => rule.features))].sort(), [all]);
  const feature = features.includes(chosenFeature) ? chosenFeature : "";
  const rules = all
    .filter((rule) => !head || sectionAt(rule.section).name === head)
    .filter((rule) => !feature || rule.features.includes(feature))
    .sort((a, b) => a.section - b.section || sort.sign * (a[sort.by] - b[sort.by]));
  const unfolded = rules.filter((rule) => !closed[sectionAt(rule.section).name]);
  const drawn = unfolded.slice(0, limit);
  const lastSection = unfolded[limit]?.section ?? drawing.sections.length;
  const drawMore = ({ scrollTop, scrollHeight, clientHeight }: Element) =>
    scrollHeight - scrollTop < 2 * clientHeight &&
    limit < unfolded.length &&
    setLimit(limit + BATCH);
  const direction = sort.sign < 0 ? "descending" : "ascending";

  const ruleRow = ({ node, section, groups, label, size, agree }: (typeof all)[number]) => (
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
        {label === null ? (
          <span class="rx-class">{sectionAt(section).name}</span>
        ) : (
          <ClassName label={label} classes={drawing.classes} />
        )}
      </td>
      <td>
        {node === sectionAt(section).node ? (
          "if no rule above predicts a class"
        ) : (
          <Body
            groups={groups}
            ruler={sectionAt(section).ruler ?? []}
            place={{ linked, node, ticked: !isTree || isOnPath(linked, node) }}
          />
        )}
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
    const ticked = !isTree && target?.row !== undefined;
    const touched =
      ticked || isOnPath(linked, rule.node) || rule.used.includes(target?.condition ?? -1);
    const inputs = [drawing, rows, pinned, flow, touched && target];
    return <Kept key={rule.node} inputs={inputs} draw={() => ruleRow(rule)} />;
  };

  return (
    <div class="rx-rules">
      <div class="rx-toolbar">
        <Filter label={isTree ? "class" : "head"} options={heads} value={head} choose={setHead} />
        <Filter label="feature" options={features} value={feature} choose={setFeature} />
        <span class="rx-muted">
          {count(rules)} of {counted(count(all), "rule")}
        </span>
        {definitions > 0 && (
          <label class="rx-range">
            <input
              type="checkbox"
              checked={withDefinitions}
              onChange={() => setWithDefinitions(!withDefinitions)}
            />
            Show {counted(definitions, "definition")}
          </label>
        )}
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
          {drawing.sections.slice(0, lastSection + 1).map(({ name }, section) => {
            const own = rules.filter((rule) => rule.section === section);
            return (
              own.length > 0 && (
                <tbody key={section}>
                  <tr class="rx-heading">
                    <td colSpan={4}>
                      <button
                        type="button"
                        class="rx-plain"
                        aria-expanded={!closed[name]}
                        onClick={() => setClosed({ ...closed, [name]: !closed[name] })}
                      >
                        {closed[name] ? "▸" : "▾"} <b>{name}</b>{" "}
                        <span class="rx-muted">
                          {count(own) > 0 && counted(count(own), "rule")}
                        </span>
                      </button>
                    </td>
                  </tr>
                  {drawn.filter((rule) => rule.section === section).map(keptRow)}
                </tbody>
              )
            );
          })}
        </table>
      </div>
    </div>
  );
}
