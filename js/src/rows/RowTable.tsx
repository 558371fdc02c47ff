import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { ClassName } from "../classes";
import { type Host, useLoaded } from "../host";
import { whole } from "../numbers";
import { hoverHandlers, type Selection } from "../selection";
import { Tabs } from "../Tabs";
import { disagrees, type Rows } from "./covered";

const PAGE = 8;

interface Props {
  host: Host;
  selection: Selection;
  rows: Rows;
}

/** The ways to narrow the list that these rows allow, by name. */
function filtersOf(rows: Rows, verdict: string) {
  const hasModel = rows.answers.length > 0;
  const judged = hasModel ? rows.answers : rows.predicted;
  const filters: Record<string, (row: number) => boolean> = {};
  if (hasModel) filters[`${verdict} and model disagree`] = (row) => disagrees(rows, row);
  if (rows.truth.length > 0) {
    const name = hasModel ? "The model is wrong" : "The answer is wrong";
    filters[name] = (row) => judged[row] !== rows.truth[row];
  }
  return filters;
}

/** Which rows to list is worked out here; only an order and the cells of one page are asked for. */
export function RowTable({ host, selection, rows }: Props) {
  const { view, pinned, active, inHovered, inPinned } = selection;
  const verdict = view.kind === "tree" ? "Tree" : "Rules";
  const [scope, setScope] = useState("Pinned");
  useLayoutEffect(() => setScope("Pinned"), [pinned]);
  const within = scope === "Pinned" ? inPinned : null;
  const lit = inHovered ?? (within ? null : inPinned);
  const filters = filtersOf(rows, verdict);
  const [ticked, setTicked] = useState<Record<string, boolean>>({});
  const [query, setQuery] = useState({
    search: "",
    column: null as number | null,
    descending: false,
  });
  const [order, finding] = useLoaded(async () => {
    if (!query.search && query.column === null) return null;
    return new Int32Array((await host.ask("find", query)).buffers[0] as ArrayBuffer);
  }, [query]);
  const listed = useMemo(() => {
    const tests = Object.entries(filters).flatMap(([name, test]) => (ticked[name] ? [test] : []));
    const keep = (row: number) => (!within || within[row]) && tests.every((test) => test(row));
    return [...(order ?? rows.leaves.keys())].filter(keep);
  }, [rows, order, within, ticked]);

  // The whole list keeps its place while something is pinned, so that letting go returns there.
  const [pageOfAll, setPageOfAll] = useState(0);
  const [pageOfPinned, setPageOfPinned] = useState(0);
  useLayoutEffect(
    () => setPageOfAll(0),
    [order, ticked, Object.values(ticked).includes(true) && rows],
  );
  useLayoutEffect(() => setPageOfPinned(0), [listed]);
  const [page, setPage] = within ? [pageOfPinned, setPageOfPinned] : [pageOfAll, setPageOfAll];
  const wanted = listed.slice(page * PAGE, (page + 1) * PAGE);
  const last = page * PAGE + wanted.length;
  const range = last
    ? `${whole(page * PAGE + 1)}–${whole(last)} of ${whole(listed.length)}`
    : "No rows";
  const [shown, loading] = useLoaded(async () => {
    const { cells } = await host.ask("cells", { rows: wanted });
    return { range, lines: wanted.map((row, i) => ({ row, cells: cells[i] ?? [] })) };
  }, [wanted.join(), range]);

  const verdicts = Object.entries({
    Model: rows.answers,
    [verdict]: rows.predicted,
    True: rows.truth,
  }).filter(([, labels]) => labels.length > 0);
  const heading = (name: string, column: number) => {
    const isSorted = column === query.column;
    const direction = query.descending ? "descending" : "ascending";
    const sort = () => setQuery({ ...query, column, descending: isSorted && !query.descending });
    return (
      <th
        key={column}
        class={column ? "rx-number" : ""}
        title={name}
        aria-sort={isSorted ? direction : undefined}
      >
        <button type="button" class="rx-plain" onClick={sort}>
          {name}
          {isSorted && (query.descending ? " ↓" : " ↑")}
        </button>
      </th>
    );
  };
  return (
    <div class="rx-rows">
      <div class="rx-toolbar">
        <b class="rx-title">{view.source}</b>
        {inPinned && (
          <Tabs label="Rows to list" options={["All", "Pinned"]} value={scope} choose={setScope} />
        )}
        <input
          type="text"
          aria-label="Search the rows"
          placeholder="Search"
          value={query.search}
          onInput={(e) => setQuery({ ...query, search: e.currentTarget.value })}
        />
        {Object.keys(filters).map((name) => (
          <label key={name}>
            <input
              type="checkbox"
              checked={ticked[name] ?? false}
              onChange={() => setTicked({ ...ticked, [name]: !ticked[name] })}
            />
            {name}
          </label>
        ))}
        <span class="rx-muted rx-range">{shown?.range}</span>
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
      <div class="rx-scroll" data-stale={finding || loading}>
        <table aria-label={view.source}>
          <thead>
            <tr>
              {heading("Row", 0)}
              {verdicts.map(([name]) => (
                <th key={name}>{name}</th>
              ))}
              {view.columns.map((name, i) => heading(name, i + 1))}
            </tr>
          </thead>
          <tbody>
            {shown?.lines.map(({ row, cells: [index, ...cells] }) => (
              <tr
                key={row}
                tabIndex={0}
                data-row={row}
                data-lit={active?.row === row || (lit ? lit[row] === 1 : undefined)}
                data-pinned={pinned?.row === row}
                onClick={() => selection.pin({ row })}
                onKeyDown={(e) => e.key === "Enter" && selection.pin({ row })}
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
