import { useEffect, useRef, useState } from "preact/hooks";
import { type Host, useLoaded } from "./host";
import type { ViewState } from "./wire";

interface Props {
  host: Host;
  view: ViewState;
  /** A preview is on screen, which no call would give again. */
  busy: boolean;
}

export function Export(props: Props) {
  const [open, setOpen] = useState(false);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // In a shadow root, as under marimo, the event's target would be the whole widget.
    const dismiss = (event: Event) =>
      event.composedPath().some((at) => at === box.current) || setOpen(false);
    document.addEventListener("pointerdown", dismiss);
    return () => document.removeEventListener("pointerdown", dismiss);
  }, []);
  return (
    <div class="rx-export" ref={box}>
      <button
        type="button"
        aria-expanded={open}
        disabled={props.busy}
        onClick={() => setOpen(!open)}
      >
        Export
      </button>
      {open && !props.busy && <Menu {...props} />}
    </div>
  );
}

function Menu({ host, view }: Props) {
  const [rows, setRows] = useState(false);
  const [dialect, setDialect] = useState("");
  const [call, stale] = useLoaded(
    async () => (view.exports.includes("python") ? host.ask("export", { format: "python" }) : null),
    [view],
  );
  const download = async (format: "svg" | "html" | "sql") => {
    const reply = await host.ask("export", { format, rows, dialect }).catch(() => null);
    if (!reply) return; // The connection shows why.
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([reply.text]));
    link.download = `${view.kind}.${format}`;
    link.click();
    URL.revokeObjectURL(link.href);
  };
  return (
    <div class="rx-menu">
      <button type="button" onClick={() => download("svg")}>
        Picture (SVG)
      </button>
      {view.exports.includes("sql") && (
        <div class="rx-line">
          <button type="button" disabled={!dialect} onClick={() => download("sql")}>
            Expression (SQL)
          </button>
          <select
            aria-label="SQL engine"
            value={dialect}
            onChange={(e) => setDialect(e.currentTarget.value)}
          >
            <option value="">Choose an engine</option>
            {view.dialects.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </div>
      )}
      {view.exports.includes("html") && (
        <>
          <button type="button" onClick={() => download("html")}>
            Standalone page (HTML)
          </button>
          {view.axes.length > 0 && (
            <label>
              <input type="checkbox" checked={rows} onChange={() => setRows(!rows)} />
              Put the {view.source} in the page
            </label>
          )}
        </>
      )}
      {call && !stale && (
        <>
          <small>The call that gives {view.kind === "tree" ? "this tree" : "these rules"}</small>
          <pre>{call.text}</pre>
        </>
      )}
    </div>
  );
}
