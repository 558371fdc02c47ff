import type { Host } from "./host";
import type { State, Tick, ViewState } from "./wire";

/** What nbrulex/views/page.py embeds. Buffers are in base 64. */
export interface PageData {
  view: ViewState;
  rows: string[];
  axes: { ticks: Tick[]; positions: string }[];
  cells: string[][];
  svg: string;
}

const decode = (text: string) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer;

/** Stands in for the kernel, with the answers that were written into the page. */
export function pageHost({ view, rows, axes, cells, svg }: PageData): Host {
  const state: State = {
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
    ask: async (kind, request) => answers[kind]?.(request as never) as never,
  };
}
