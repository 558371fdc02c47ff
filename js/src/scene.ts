/** A drawing with its rows, and which of those rows a part of it covers. */
import { useRef } from "preact/hooks";
import { type Host, useLoaded } from "./host";
import type { Drawing, TreeNode } from "./wire";

export interface Rows {
  leaves: Int32Array;
  /** Classes by the tree, by the model and in truth. The last two may be empty. */
  predicted: Int32Array;
  answers: Int32Array;
  truth: Int32Array;
  bitmaps: Uint8Array;
}

export interface Scene {
  drawing: Drawing;
  rows: Rows | null;
}

/** What the pointer or the keyboard is on. A condition within a node has both set. */
export interface Target {
  node?: number;
  condition?: number;
  row?: number;
}

/** One byte a row: 1 for those that are in. */
export type Mask = Uint8Array;

/** What every part of the explorer is told, and how it tells the others. */
export interface Linked extends Scene {
  target: Target | null;
  point(target: Target | null): void;
  pinned: number | null;
  pin(node: number | null): void;
}

export const nodeAt = (drawing: Drawing, node: number) => drawing.nodes[node] as TreeNode;

/** The rows of this many trees are kept, so that going back to one needs no further message. */
const REMEMBERED = 12;

/** Keeps a drawing and its rows in step: the old pair stays until the new rows have come. */
export function useScene(host: Host, drawing: Drawing): Scene {
  const known = useRef(new Map<string, Rows>()).current;
  const shown = useRef<Scene | null>(null);
  useLoaded(async () => {
    if (!drawing.table || known.has(drawing.version)) return null;
    const { version, buffers } = await host.ask("rows", {});
    if (version !== drawing.version) return null;
    const part = (i: number) => buffers[i] as ArrayBuffer;
    const leaves = new Int32Array(part(0));
    const rows = {
      leaves,
      predicted: leaves.map((leaf) => nodeAt(drawing, leaf).label),
      answers: new Int32Array(part(1)),
      truth: new Int32Array(part(2)),
      bitmaps: new Uint8Array(part(3)),
    };
    known.set(version, rows);
    for (const old of [...known.keys()].slice(0, -REMEMBERED)) known.delete(old);
    return rows;
  }, [drawing]);
  const rows = known.get(drawing.version);
  if (rows) shown.current = { drawing, rows };
  return shown.current ?? { drawing, rows: null };
}

export function holds(rows: Rows, condition: number, row: number): boolean {
  const byte = rows.bitmaps[condition * Math.ceil(rows.leaves.length / 8) + (row >> 3)] ?? 0;
  return ((byte >> (row & 7)) & 1) === 1;
}

export const disagrees = (rows: Rows, row: number) =>
  rows.answers.length > 0 && rows.answers[row] !== rows.predicted[row];

/** The rows that reach a node, meet a condition, or both. */
export function maskOf(drawing: Drawing, rows: Rows, { node = 0, condition }: Target): Mask {
  const { end } = nodeAt(drawing, node);
  const mask = new Uint8Array(rows.leaves.length);
  for (let row = 0; row < mask.length; row++) {
    const leaf = rows.leaves[row] as number;
    if (leaf >= node && leaf < end && (condition === undefined || holds(rows, condition, row))) {
      mask[row] = 1;
    }
  }
  return mask;
}

export function sizeOf(mask: Mask): number {
  let size = 0;
  for (let row = 0; row < mask.length; row++) size += mask[row] as number;
  return size;
}

/** How many of the masked rows reach each node. */
export function flowOf(drawing: Drawing, rows: Rows, mask: Mask): number[] {
  const flow = drawing.nodes.map(() => 0);
  rows.leaves.forEach((leaf, row) => {
    flow[leaf] = (flow[leaf] ?? 0) + (mask[row] ?? 0);
  });
  for (let node = flow.length - 1; node > 0; node--) {
    const parent = nodeAt(drawing, node).parent ?? 0;
    flow[parent] = (flow[parent] ?? 0) + (flow[node] ?? 0);
  }
  return flow;
}

/** The node at which the target's path ends: its own, or its row's leaf. */
export function endOfPath({ target, rows }: Linked): number | undefined {
  return target?.row === undefined ? target?.node : rows?.leaves[target.row];
}

export function isOnPath(linked: Linked, node: number): boolean {
  const end = endOfPath(linked);
  return end !== undefined && node <= end && end < nodeAt(linked.drawing, node).end;
}

/** Event handlers that make keyboard focus do what hover does. */
export function pointing({ point }: Linked, target: Target, outer: Target | null = null) {
  const enter = () => point(target);
  const leave = () => point(outer);
  return { onMouseEnter: enter, onMouseLeave: leave, onFocus: enter, onBlur: leave };
}
