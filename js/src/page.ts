import type { Host } from "./host";
import type { Exchanges, State, Tick, ViewState } from "./wire";

/** What nbrulex/views/page.py embeds. Buffers are in base 64. */
export interface PageData {
  view: ViewState;
  rows: string[];
  axes: { ticks: Tick[]; positions: string }[];
  cells: string[][];
  svg: string;
}

const decode = (text: string) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer;

/** As `Rows.found` in nbrulex/views/rows.py, but from the cells' text. */
function found(cells: string[][], { search, column, descending }: Exchanges["find"][0]) {
  const wanted = search.trim().toLowerCase();
  const matches = (cell: string) =>
    Number.isNaN(Number(cell)) ? cell.toLowerCase().includes(wanted) : +cell === +wanted;
  const rows = [...cells.keys()].filter((row) => !wanted || cells[row]?.some(matches));
  const order = (a = "", b = "") =>
    +(a === "missing") - +(b === "missing") ||
    (descending ? -1 : 1) * (+a - +b || +(a > b) - +(a < b));
  if (column !== null) rows.sort((a, b) => order(cells[a]?.[column], cells[b]?.[column]));
  return Int32Array.from(rows);
}

/** Stands in for the kernel, with the answers that were written into the page. */
export function pageHost({ view, rows, axes, cells, svg }: PageData): Host {
  const state: State = {
    _id: "",
    _progress: "",
    _refits: 0,
    _view: view,
    _controls: [],
    _busy: false,
    _error: "",
    _pinned: null,
    _collapsed: {},
  };
  const changes = new EventTarget();
  const answers: Record<string, (request: never) => object> = {
    rows: () => ({ version: view.version, buffers: rows.map(decode) }),
    axis: ({ axis }: { axis: number }) => ({
      ticks: axes[axis]?.ticks,
      buffers: [decode(axes[axis]?.positions ?? "")],
    }),
    cells: (request: { rows: number[] }) => ({ cells: request.rows.map((row) => cells[row]) }),
    find: (request: Exchanges["find"][0]) => ({ buffers: [found(cells, request).buffer] }),
    export: () => ({ text: svg }),
  };
  return {
    get: (name) => state[name],
    set(name, value) {
      state[name] = value;
      changes.dispatchEvent(new Event(name));
    },
    watch(name, changed) {
      changes.addEventListener(name, changed);
      return () => changes.removeEventListener(name, changed);
    },
    watchLoss: () => () => {},
    ask: async (kind, request) => answers[kind]?.(request as never) as never,
  };
}
