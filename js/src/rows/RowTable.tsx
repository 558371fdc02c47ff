import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { ClassName } from "../classes";
import { type Host, useLoaded } from "../host";
import { whole } from "../numbers";
import { disagrees, hoverHandlers, type Mask, type Rows, type Selection } from "../selection";
import { Tabs } from "../Tabs";

const PAGE = 8;

interface Props {
  host: Host;
  selection: Selection;
  rows: Rows;
  lit: Mask | null;
  inPinned: Mask | null;
  brush: Mask | null;
}

/** Which rows to list is worked out here; only the cells of one page are asked for. */
export function RowTable({ host, selection, rows, lit, inPinned, brush }: Props) {
  const { view, pinned, hovered } = selection;
  const [verdict, inPart] = view.kind === "tree" ? ["Tree", "In node"] : ["Rules", "Pinned"];
  const [scope, setScope] = useState("All");
  const [onlyWrong, setOnlyWrong] = useState(false);
  const [page, setPage] = useState(0);
  const scopes: Record<string, Mask | null> = {
    All: null,
    ...(inPinned && { [inPart]: inPinned }),
    ...(brush && { Brushed: brush }),
  };
  useLayoutEffect(() => setScope(brush ? "Brushed" : inPinned ? inPart : "All"), [brush]);
  useLayoutEffect(() => setScope(inPinned ? inPart : brush ? "Brushed" : "All"), [pinned]);

  const within = scopes[scope];
  const listed = useMemo(
    () =>
      [...rows.leaves.keys()].filter(
        (row) => (!within || within[row]) && (!onlyWrong || disagrees(rows, row)),
      ),
    [rows, within, onlyWrong],
  );
  useLayoutEffect(() => setPage(0), [listed]);
  const wanted = listed.slice(page * PAGE, (page + 1) * PAGE);
  const shown = useLoaded(async () => {
    const { cells } = await host.ask("cells", { rows: wanted });
    return wanted.map((row, i) => ({ row, cells: cells[i] ?? [] }));
  }, [wanted.join()]);

  const verdicts = Object.entries({
    Model: rows.answers,
    [verdict]: rows.predicted,
    True: rows.truth,
  }).filter(([, labels]) => labels.length > 0);
  const last = page * PAGE + wanted.length;
  return (
    <div class="rx-rows">
      <div class="rx-toolbar">
        <b class="rx-title">{view.source}</b>
        {(inPinned || brush) && (
          <Tabs
            label="Rows to list"
            options={Object.keys(scopes)}
            value={scope}
            choose={setScope}
          />
        )}
        {rows.answers.length > 0 && (
          <label>
            <input type="checkbox" checked={onlyWrong} onChange={() => setOnlyWrong(!onlyWrong)} />
            Disagreements only
          </label>
        )}
        <span class="rx-muted rx-range">
          {listed.length === 0
            ? "No rows"
            : `${whole(page * PAGE + 1)}–${whole(last)} of ${whole(listed.length)}`}
        </span>
        <button
          type="button"
          aria-label="Previous rows"
          disabled={page === 0}
          onClick={() => setPage(page - 1)}
        >
          ‹
        </button>
        <button
          type="button"
          aria-label="Next rows"
          disabled={last >= listed.length}
          onClick={() => setPage(page + 1)}
        >
          ›
        </button>
      </div>
      <div class="rx-scroll">
        <table aria-label={view.source}>
          <thead>
            <tr>
              <th>Row</th>
              {verdicts.map(([name]) => (
                <th key={name}>{name}</th>
              ))}
              {view.columns.map((name, i) => (
                <th key={i} class="rx-number" title={name}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown?.map(({ row, cells: [index, ...cells] }) => (
              <tr
                key={row}
                tabIndex={0}
                data-row={row}
                data-lit={lit ? lit[row] === 1 : hovered?.row === row || undefined}
                {...hoverHandlers(selection, { row })}
              >
                <th scope="row">{index}</th>
                {verdicts.map(([name, labels]) => (
                  <td key={name}>
                    <ClassName label={labels[row] ?? 0} classes={view.classes} />
                    {name === verdict && disagrees(rows, row) && (
                      <b title="The model disagrees"> ✕</b>
                    )}
                  </td>
                ))}
                {cells.map((cell, i) => (
                  <td key={i} class="rx-number" title={cell}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
