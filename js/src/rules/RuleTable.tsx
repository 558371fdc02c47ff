import { useMemo, useState } from "preact/hooks";
import { ClassName } from "../classes";
import { Memo } from "../Memo";
import { counted, percent, sum, whole } from "../numbers";
import { useRevealed } from "../reveal";
import { nodeAt, partAt } from "../rows/covered";
import { endOfPath, hoverHandlers, isOnPath, isSame, type Selection } from "../selection";
import type { Section, ViewState } from "../wire";
import { Body } from "./Body";

const COLUMNS = { length: "Conditions", size: "Rows", fidelity: "Fidelity" };
/** Rules are drawn this many at a time, as the list is scrolled. */
const BATCH = 30;
type Column = keyof typeof COLUMNS;

function measured(view: ViewState) {
  return view.rules.map((rule) => {
    const { label, counts, agree } = partAt(view, rule.node);
    const used = rule.body.flatMap((test) => test.conditions);
    const size = sum(counts);
    const features = used.map((condition) => view.conditions[condition]?.feature ?? "");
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

export function RuleTable({ selection }: { selection: Selection }) {
  const { view, pinned, brushedCounts } = selection;
  const [sort, setSort] = useState({ by: "size" as Column, sign: -1 });
  const [chosenHead, setHead] = useState("");
  const [chosenFeature, setFeature] = useState("");
  const [withDefinitions, setWithDefinitions] = useState(false);
  const [closed, setClosed] = useState<Record<string, boolean>>({});
  const [scrolledTo, setScrolledTo] = useState(BATCH);
  const isTree = view.kind === "tree";
  const sectionAt = (section: number) => view.sections[section] as Section;
  const every = useMemo(() => measured(view), [view]);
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
  const end = endOfPath(selection, pinned);
  const pinnedAt = unfolded.findIndex(({ node, section, used }) => {
    if (end === undefined) return used.includes(pinned?.condition ?? -1);
    return isTree
      ? end <= node && node < nodeAt(view, end).end
      : [node, sectionAt(section).node].includes(end);
  });
  const list = useRevealed(unfolded[pinnedAt]?.node, [pinned]);
  const limit = Math.max(scrolledTo, pinnedAt + 1);
  const drawn = unfolded.slice(0, limit);
  const lastSection = unfolded[limit]?.section ?? view.sections.length;
  const drawMore = ({ scrollTop, scrollHeight, clientHeight }: Element) =>
    scrollHeight - scrollTop < 2 * clientHeight &&
    limit < unfolded.length &&
    setScrolledTo(limit + BATCH);
  const direction = sort.sign < 0 ? "descending" : "ascending";

  const ruleRow = ({ node, section, body, label, size, agree }: (typeof all)[number]) => (
    <tr
      class="rx-rule"
      tabIndex={0}
      data-node={node}
      data-lit={isOnPath(selection, node)}
      data-pinned={isSame(pinned, { node })}
      onClick={() => selection.pin({ node })}
      onKeyDown={(e) => e.key === "Enter" && selection.pin({ node })}
      {...hoverHandlers(selection, { node })}
    >
      <td>
        {label === null ? (
          <span class="rx-class">{sectionAt(section).name}</span>
        ) : (
          <ClassName label={label} classes={view.classes} />
        )}
      </td>
      <td>
        {node === sectionAt(section).node ? (
          "if no rule above predicts a class"
        ) : (
          <Body
            body={body}
            ruler={sectionAt(section).ruler ?? []}
            place={{ selection, node, ticked: !isTree || isOnPath(selection, node) }}
          />
        )}
      </td>
      <td class="rx-number">
        {brushedCounts && `${whole(brushedCounts[node] ?? 0)} of `}
        {whole(size)}
      </td>
      <td class="rx-number">{percent(agree, size)}</td>
    </tr>
  );

  const memoRow = (rule: (typeof all)[number]) => {
    const { rows, active } = selection;
    const ticked = !isTree && active?.row !== undefined;
    const touched =
      ticked || isOnPath(selection, rule.node) || rule.used.includes(active?.condition ?? -1);
    const inputs = [view, rows, pinned, brushedCounts, touched && active];
    return <Memo key={rule.node} inputs={inputs} draw={() => ruleRow(rule)} />;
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
      <div class="rx-scroll" ref={list} onScroll={(e) => drawMore(e.currentTarget)}>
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
                    {by === "fidelity" && view.reference === "labels" ? "Accuracy" : COLUMNS[by]}
                    {by === sort.by && (sort.sign < 0 ? " ↓" : " ↑")}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          {view.sections.slice(0, lastSection + 1).map(({ name }, section) => {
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
                  {drawn.filter((rule) => rule.section === section).map(memoRow)}
                </tbody>
              )
            );
          })}
        </table>
      </div>
    </div>
  );
}
