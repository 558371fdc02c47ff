/** Where the rows are on the map's axes. */
import { type Host, useLoaded } from "../host";
import type { Brush, Tick } from "../wire";
import type { Mask } from "./covered";

export interface Axis {
  number: number;
  positions: Uint16Array;
  ticks: Tick[];
}

/** The rows never move, so each axis is asked for once. */
const known = new WeakMap<Host, Map<number, Axis>>();

export function useAxes(host: Host, numbers: number[]) {
  const own = known.get(host) ?? new Map<number, Axis>();
  known.set(host, own);
  const load = async (number: number) => {
    if (!own.has(number)) {
      const { ticks, buffers } = await host.ask("axis", { axis: number });
      own.set(number, { number, ticks, positions: new Uint16Array(buffers[0] as ArrayBuffer) });
    }
    return own.get(number) as Axis;
  };
  return useLoaded(() => Promise.all(numbers.map(load)), [numbers.join()]);
}

export function rowsWithin(axes: Axis[], { ranges }: Brush): Mask {
  const mask = new Uint8Array(axes[0]?.positions.length ?? 0).fill(1);
  ranges.forEach(([low, high], side) => {
    axes[side]?.positions.forEach((at, row) => {
      if (at < low || at > high) mask[row] = 0;
    });
  });
  return mask;
}
