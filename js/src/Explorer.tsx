import { useMemo, useState } from "preact/hooks";
import { Controls } from "./Controls";
import { ClassName } from "./classes";
import { Export } from "./Export";
import { type Host, useTrait } from "./host";
import { Panel } from "./Panel";
import { useRecall } from "./recall";
import { RowMap } from "./rows/RowMap";
import { RowTable } from "./rows/RowTable";
import { Changes } from "./rules/Changes";
import { Heads } from "./rules/Heads";
import { RuleTable } from "./rules/RuleTable";
import { Switch } from "./Switch";
import { flowOf, type Linked, type Mask, maskOf, partAt, type Target, useScene } from "./scene";
import { TreeView } from "./tree/TreeView";

/** Lab would take arrows, Enter and letters for its own commands. Save and run still reach it. */
function keepFromNotebook(event: KeyboardEvent) {
  const command = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
  if (!command) event.stopPropagation();
}

export function Explorer({ host }: { host: Host }) {
  const { latest, extracting, error, set } = useRecall(host);
  const pinnedKey = useTrait(host, "_pinned");
  const { drawing, rows } = useScene(host, latest);
  const busy = extracting || drawing.version !== latest.version;
  const compared = drawing.comparison.length > 0 ? ["Changes"] : [];
  const tabs = drawing.kind === "tree" ? ["Tree", "Rules"] : ["Rules", "Heads", ...compared];
  const [tab, setTab] = useState(drawing.kind === "tree" ? "Tree" : "Rules");
  const [brush, setBrush] = useState<Mask | null>(null);
  // A target's numbers mean nothing in another tree.
  const [pointed, setPointed] = useState<{ target: Target | null; version: string } | null>(null);
  const target = pointed?.version === drawing.version ? pointed.target : null;

  const found = drawing.nodes.findIndex((node) => node.key === pinnedKey);
  const pinned = found < 0 ? null : found;
  const linked: Linked = {
    drawing,
    rows,
    target,
    pinned,
    point: (next) => setPointed({ target: next, version: drawing.version }),
    pin: (node) =>
      host.set("_pinned", node === null || node === pinned ? null : partAt(drawing, node).key),
  };
  const inPinned = useMemo(
    () => (rows && pinned !== null ? maskOf(drawing, rows, { node: pinned }) : null),
    [drawing, rows, pinned],
  );
  const lit = useMemo(
    () => (rows && target && target.row === undefined ? maskOf(drawing, rows, target) : null),
    [drawing, rows, target],
  );
  const flow = useMemo(() => rows && brush && flowOf(drawing, rows, brush), [drawing, rows, brush]);

  return (
    <section class="rx" aria-label="Model explorer" aria-busy={busy} onKeyDown={keepFromNotebook}>
      <header class="rx-head">
        <div class="rx-figures">
          {drawing.figures.map(({ name, value, note }) => (
            <div key={name}>
              <small>{name}</small>
              <div>
                <b>{value}</b> <small>{note}</small>
              </div>
            </div>
          ))}
        </div>
        <Export host={host} drawing={drawing} busy={busy} />
      </header>
      <Controls host={host} set={set} />
      {error && (
        <p class="rx-error" role="alert">
          {error}
        </p>
      )}
      <div class="rx-body">
        <div class="rx-main">
          <div class="rx-toolbar">
            <Switch label="View" options={tabs} value={tab} choose={setTab} />
            <span class="rx-legend">
              {drawing.classes.map((_, label) => (
                <ClassName key={label} label={label} classes={drawing.classes} />
              ))}
            </span>
            <span class="rx-muted" role="status">
              {busy && "Extracting…"}
            </span>
          </div>
          {tab === "Tree" && <TreeView host={host} linked={linked} flow={flow} />}
          {tab === "Rules" && <RuleTable linked={linked} flow={flow} />}
          {tab === "Heads" && <Heads linked={linked} flow={flow} />}
          {tab === "Changes" && <Changes linked={linked} />}
        </div>
        <div class="rx-side">
          {rows && (
            <RowMap
              host={host}
              linked={linked}
              rows={rows}
              lit={lit ?? brush ?? inPinned}
              brush={setBrush}
            />
          )}
          <Panel linked={linked} lit={lit} />
        </div>
      </div>
      {rows && (
        <RowTable
          host={host}
          linked={linked}
          rows={rows}
          lit={lit}
          inPinned={inPinned}
          brush={brush}
        />
      )}
    </section>
  );
}
