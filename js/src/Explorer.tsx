import { useState } from "preact/hooks";
import { Controls } from "./Controls";
import { useCachedState } from "./cachedState";
import { ClassName } from "./classes";
import { useConnection } from "./connection";
import { Export } from "./Export";
import { type Host, useTrait } from "./host";
import { Panel } from "./Panel";
import { useRows } from "./rows/covered";
import { RowMap } from "./rows/RowMap";
import { RowTable } from "./rows/RowTable";
import { Changes } from "./rules/Changes";
import { Heads } from "./rules/Heads";
import { RuleTable } from "./rules/RuleTable";
import { useSelection } from "./selection";
import { Tabs } from "./Tabs";
import { TreeView } from "./tree/TreeView";

const LOST = "The kernel behind this explorer has stopped or restarted. Run the cell again.";

/** Lab would take arrows, Enter and letters for its own commands. Save and run still reach it. */
function keepFromNotebook(event: KeyboardEvent) {
  const command = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
  if (!command) event.stopPropagation();
}

/** Hides the picture that stands in for the widget: see nbrulex/notebook/still.py. */
function StillHidden({ id }: { id: string }) {
  const still = `.rx-still-${CSS.escape(id)}`;
  return (
    <style>{`${still}, .jp-OutputArea-child:has(${still}) { display: none !important; }`}</style>
  );
}

export function Explorer(props: { host: Host }) {
  const { host, state, refusal } = useConnection(props.host);
  const { latest, extracting, error, set } = useCachedState(host);
  const progress = useTrait(host, "_progress");
  const selection = useSelection(host, useRows(host, latest));
  const { view, rows } = selection;
  const busy = extracting || view.version !== latest.version;
  const compared = view.comparison.length > 0 ? ["Changes"] : [];
  const tabs = view.kind === "tree" ? ["Tree", "Rules"] : ["Rules", "Heads", ...compared];
  const [tab, setTab] = useState(view.kind === "tree" ? "Tree" : "Rules");
  const alert = state === "lost" ? LOST : refusal || error;
  const status = {
    ready: busy ? `Extracting… ${progress}` : view.stopped,
    waiting: "Waiting for the kernel…",
    lost: "",
  }[state];

  return (
    <section class="rx" aria-label="Model explorer" aria-busy={busy} onKeyDown={keepFromNotebook}>
      <StillHidden id={host.get("_id")} />
      <header class="rx-head">
        <div class="rx-figures">
          {view.figures.map(({ name, value, note, meaning }) => (
            <div key={name} title={meaning}>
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
      {alert && (
        <p class="rx-error" role="alert">
          {alert}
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
              {status}
            </span>
            {extracting && state !== "lost" && (
              <button type="button" onClick={() => host.ask("stop", {})}>
                Stop
              </button>
            )}
          </div>
          {tab === "Tree" && <TreeView host={host} selection={selection} />}
          {tab === "Rules" && <RuleTable selection={selection} />}
          {tab === "Heads" && <Heads selection={selection} />}
          {tab === "Changes" && <Changes selection={selection} />}
        </div>
        <div class="rx-side">
          {rows && <RowMap host={host} selection={selection} rows={rows} />}
          <Panel selection={selection} />
        </div>
      </div>
      {rows && <RowTable host={host} selection={selection} rows={rows} />}
    </section>
  );
}
