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
  const call = useLoaded(
    async () =>
      view.exports.includes("python")
        ? host.ask("export", { format: "python", rows: false })
        : null,
    [view],
  );
  const download = async (format: "svg" | "html" | "sql") => {
    const { text } = await host.ask("export", { format, rows });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text]));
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
        <button type="button" onClick={() => download("sql")}>
          Expression (SQL)
        </button>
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
      {call && (
        <>
          <small>The call that gives {view.kind === "tree" ? "this tree" : "these rules"}</small>
          <pre>{call.text}</pre>
        </>
      )}
    </div>
  );
}
