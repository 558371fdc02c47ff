import { useMemo, useState } from "preact/hooks";
import { Controls } from "./Controls";
import { useCachedState } from "./cachedState";
import { ClassName } from "./classes";
import { Export } from "./Export";
import { type Host, useTrait } from "./host";
import { Panel } from "./Panel";
import { RowMap } from "./rows/RowMap";
import { RowTable } from "./rows/RowTable";
import { Changes } from "./rules/Changes";
import { Heads } from "./rules/Heads";
import { RuleTable } from "./rules/RuleTable";
import {
  countsByPart,
  type Hovered,
  type Mask,
  maskOf,
  partAt,
  type Selection,
  useRows,
} from "./selection";
import { Tabs } from "./Tabs";
import { TreeView } from "./tree/TreeView";

/** Lab would take arrows, Enter and letters for its own commands. Save and run still reach it. */
function keepFromNotebook(event: KeyboardEvent) {
  const command = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
  if (!command) event.stopPropagation();
}

export function Explorer({ host }: { host: Host }) {
  const { latest, extracting, error, set } = useCachedState(host);
  const pinnedKey = useTrait(host, "_pinned");
  const { view, rows } = useRows(host, latest);
  const busy = extracting || view.version !== latest.version;
  const compared = view.comparison.length > 0 ? ["Changes"] : [];
  const tabs = view.kind === "tree" ? ["Tree", "Rules"] : ["Rules", "Heads", ...compared];
  const [tab, setTab] = useState(view.kind === "tree" ? "Tree" : "Rules");
  const [brush, setBrush] = useState<Mask | null>(null);
  // The hovered part's number means nothing in another tree.
  const [lastHover, setHover] = useState<{ hovered: Hovered | null; version: string } | null>(null);
  const hovered = lastHover?.version === view.version ? lastHover.hovered : null;

  const found = view.nodes.findIndex((node) => node.key === pinnedKey);
  const pinned = found < 0 ? null : found;
  const selection: Selection = {
    view,
    rows,
    hovered,
    pinned,
    hover: (next) => setHover({ hovered: next, version: view.version }),
    pin: (node) =>
      host.set("_pinned", node === null || node === pinned ? null : partAt(view, node).key),
  };
  const inPinned = useMemo(
    () => (rows && pinned !== null ? maskOf(view, rows, { node: pinned }) : null),
    [view, rows, pinned],
  );
  const lit = useMemo(
    () => (rows && hovered && hovered.row === undefined ? maskOf(view, rows, hovered) : null),
    [view, rows, hovered],
  );
  const brushedCounts = useMemo(
    () => rows && brush && countsByPart(view, rows, brush),
    [view, rows, brush],
  );

  return (
    <section class="rx" aria-label="Model explorer" aria-busy={busy} onKeyDown={keepFromNotebook}>
      <header class="rx-head">
        <div class="rx-figures">
          {view.figures.map(([name, value, note]) => (
            <div key={name}>
              <small>{name}</small>
              <div>
                <b>{value}</b> <small>{note}</small>
              </div>
            </div>
          ))}
        </div>
        <Export host={host} view={view} busy={busy} />
      </header>
      <Controls host={host} set={set} />
      {view.warning && <p class="rx-warning">{view.warning}</p>}
      {error && (
        <p class="rx-error" role="alert">
          {error}
        </p>
      )}
      <div class="rx-body">
        <div class="rx-main">
          <div class="rx-toolbar">
            <Tabs label="View" options={tabs} value={tab} choose={setTab} />
            <span class="rx-legend">
              {view.classes.map((_, label) => (
                <ClassName key={label} label={label} classes={view.classes} />
              ))}
            </span>
            <span class="rx-muted" role="status">
              {busy ? "Extracting…" : view.stopped}
            </span>
          </div>
          {tab === "Tree" && (
            <TreeView host={host} selection={selection} brushedCounts={brushedCounts} />
          )}
          {tab === "Rules" && <RuleTable selection={selection} brushedCounts={brushedCounts} />}
          {tab === "Heads" && <Heads selection={selection} brushedCounts={brushedCounts} />}
          {tab === "Changes" && <Changes selection={selection} />}
        </div>
        <div class="rx-side">
          {rows && (
            <RowMap
              host={host}
              selection={selection}
              rows={rows}
              lit={lit ?? brush ?? inPinned}
              brush={setBrush}
            />
          )}
          <Panel selection={selection} lit={lit} />
        </div>
      </div>
      {rows && (
        <RowTable
          host={host}
          selection={selection}
          rows={rows}
          lit={lit}
          inPinned={inPinned}
          brush={brush}
        />
      )}
    </section>
  );
}
