import type { Host } from "./host";
import type { State, Tick } from "./wire";

/** What nbrulex/formats/page.py embeds. Buffers are in base 64. */
export interface PageData {
  state: State;
  rows: string[];
  axes: { ticks: Tick[]; positions: string }[];
  cells: string[][];
  svg: string;
}

const decode = (text: string) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer;

/** Stands in for the kernel, with the answers that were written into the page. */
export function pageHost({ state, rows, axes, cells, svg }: PageData): Host {
  const changes = new EventTarget();
  const answers: Record<string, (request: never) => object> = {
    rows: () => ({ version: state._drawing.version, buffers: rows.map(decode) }),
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
