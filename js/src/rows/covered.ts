/** A view with its rows, and which of those rows a part or a condition covers. */
import { useRef } from "preact/hooks";
import { CACHED_RESULTS } from "../cachedState";
import { type Host, useLoaded } from "../host";
import type { Part, TreeNode, ViewState } from "../wire";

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

export interface ViewWithRows {
  view: ViewState;
  rows: Rows | null;
}

/** One byte a row: 1 for those that are in. */
export type Mask = Uint8Array;

export const partAt = (view: ViewState, node: number) => view.nodes[node] as Part;
export const nodesOf = (tree: ViewState) => tree.nodes as TreeNode[];
export const nodeAt = (view: ViewState, node: number) => view.nodes[node] as TreeNode;

/** In a rule set: the part that is a rule's head. Any other part stands for itself. */
export const headOf = (view: ViewState, node?: number) =>
  view.sections[view.rules.find((rule) => rule.node === node)?.section ?? -1]?.node ?? node;

/** Keeps a view and its rows in step: the old pair stays until the new rows have come. */
export function useRows(host: Host, view: ViewState): ViewWithRows {
  const known = useRef(new Map<string, Rows>()).current;
  const shown = useRef<ViewWithRows | null>(null);
  useLoaded(async () => {
    if (view.axes.length === 0 || known.has(view.version)) return null;
    const { version, buffers } = await host.ask("rows", {});
    if (version !== view.version) return null;
    const part = (i: number) => buffers[i] as ArrayBuffer;
    const leaves = new Int32Array(part(0));
    const rows = {
      leaves,
      predicted: leaves.map((leaf) => partAt(view, leaf).label ?? 0),
      answers: new Int32Array(part(1)),
      truth: new Int32Array(part(2)),
      bitmaps: new Uint8Array(part(3)),
      covers: view.kind === "rules" ? new Uint8Array(part(4)) : null,
    };
    known.set(version, rows);
    for (const old of [...known.keys()].slice(0, -CACHED_RESULTS)) known.delete(old);
    return rows;
  }, [view]);
  const rows = known.get(view.version);
  if (rows) shown.current = { view, rows };
  return shown.current ?? { view, rows: null };
}

export function isSet(rows: Rows, bitmaps: Uint8Array, which: number, row: number): boolean {
  const byte = bitmaps[which * Math.ceil(rows.leaves.length / 8) + (row >> 3)] ?? 0;
  return ((byte >> (row & 7)) & 1) === 1;
}

export const holds = (rows: Rows, condition: number, row: number) =>
  isSet(rows, rows.bitmaps, condition, row);

export const disagrees = (rows: Rows, row: number) =>
  rows.answers.length > 0 && rows.answers[row] !== rows.predicted[row];

/** The rows that a part covers, that meet a condition, or both. */
export function maskOf(view: ViewState, rows: Rows, node = 0, condition?: number): Mask {
  const { end } = nodeAt(view, node);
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
export function countsByPart(view: ViewState, rows: Rows, mask: Mask): number[] {
  const { covers } = rows;
  if (covers) {
    const masked = [...mask.keys()].filter((row) => mask[row]);
    return view.nodes.map((_, i) => masked.reduce((n, row) => n + +isSet(rows, covers, i, row), 0));
  }
  const counts = view.nodes.map(() => 0);
  rows.leaves.forEach((leaf, row) => {
    counts[leaf] = (counts[leaf] ?? 0) + (mask[row] ?? 0);
  });
  for (let node = counts.length - 1; node > 0; node--) {
    const parent = nodeAt(view, node).parent ?? 0;
    counts[parent] = (counts[parent] ?? 0) + (counts[node] ?? 0);
  }
  return counts;
}
