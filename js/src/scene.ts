/** A drawing with its rows, and which of those rows a part of it covers. */
import { useRef } from "preact/hooks";
import { type Host, useLoaded } from "./host";
import { REMEMBERED } from "./recall";
import type { Drawing, Part, TreeNode } from "./wire";

export interface Rows {
  /** The leaf or rule that decides each row. */
  leaves: Int32Array;
  /** Classes as predicted, by the model and in truth. The last two may be empty. */
  predicted: Int32Array;
  answers: Int32Array;
  truth: Int32Array;
  bitmaps: Uint8Array;
  /** A bitmap for each part of a rule set. A tree needs none: a node's leaves are a range. */
  covers: Uint8Array | null;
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

export const partAt = (drawing: Drawing, node: number) => drawing.nodes[node] as Part;
export const nodesOf = (tree: Drawing) => tree.nodes as TreeNode[];
export const nodeAt = (drawing: Drawing, node: number) => drawing.nodes[node] as TreeNode;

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
      predicted: leaves.map((leaf) => partAt(drawing, leaf).label ?? 0),
      answers: new Int32Array(part(1)),
      truth: new Int32Array(part(2)),
      bitmaps: new Uint8Array(part(3)),
      covers: drawing.kind === "rules" ? new Uint8Array(part(4)) : null,
    };
    known.set(version, rows);
    for (const old of [...known.keys()].slice(0, -REMEMBERED)) known.delete(old);
    return rows;
  }, [drawing]);
  const rows = known.get(drawing.version);
  if (rows) shown.current = { drawing, rows };
  return shown.current ?? { drawing, rows: null };
}

function isSet(rows: Rows, bitmaps: Uint8Array, which: number, row: number): boolean {
  const byte = bitmaps[which * Math.ceil(rows.leaves.length / 8) + (row >> 3)] ?? 0;
  return ((byte >> (row & 7)) & 1) === 1;
}

export const holds = (rows: Rows, condition: number, row: number) =>
  isSet(rows, rows.bitmaps, condition, row);

export const disagrees = (rows: Rows, row: number) =>
  rows.answers.length > 0 && rows.answers[row] !== rows.predicted[row];

/** The rows that a part covers, that meet a condition, or both. */
export function maskOf(drawing: Drawing, rows: Rows, { node = 0, condition }: Target): Mask {
  const { end } = nodeAt(drawing, node);
  const mask = new Uint8Array(rows.leaves.length);
  for (let row = 0; row < mask.length; row++) {
    const leaf = rows.leaves[row] as number;
    const inside = rows.covers ? isSet(rows, rows.covers, node, row) : leaf >= node && leaf < end;
    if (inside && (condition === undefined || holds(rows, condition, row))) {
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

/** How many of the masked rows each part covers. */
export function flowOf(drawing: Drawing, rows: Rows, mask: Mask): number[] {
  const { covers } = rows;
  if (covers) {
    const masked = [...mask.keys()].filter((row) => mask[row]);
    return drawing.nodes.map((_, i) =>
      masked.reduce((n, row) => n + +isSet(rows, covers, i, row), 0),
    );
  }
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

/** In a rule set, a row's path is every rule that it fires. */
export function isOnPath(linked: Linked, node: number): boolean {
  const { drawing, rows, target } = linked;
  if (drawing.kind === "rules") {
    if (target?.row === undefined || !rows?.covers) return target?.node === node;
    return isSet(rows, rows.covers, node, target.row);
  }
  const end = endOfPath(linked);
  return end !== undefined && node <= end && end < nodeAt(drawing, node).end;
}

/** Event handlers that make keyboard focus do what hover does. */
export function pointing({ point }: Linked, target: Target, outer: Target | null = null) {
  const enter = () => point(target);
  const leave = () => point(outer);
  return { onMouseEnter: enter, onMouseLeave: leave, onFocus: enter, onBlur: leave };
}
