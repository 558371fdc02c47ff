/** The one place that knows what is hovered and what is pinned. */
import { useMemo, useState } from "preact/hooks";
import { type Host, useTrait } from "./host";
import { rowsWithin, useAxes } from "./rows/axes";
import {
  countsByPart,
  isSet,
  type Mask,
  maskOf,
  nodeAt,
  partAt,
  type ViewWithRows,
} from "./rows/covered";
import type { Brush, Pinned, ViewState } from "./wire";

/** What can be hovered or pinned. A condition within a node has both set. */
export interface Target {
  node?: number;
  condition?: number;
  row?: number;
  brush?: Brush;
}

/** What every part of the explorer is told, and how it tells the others. */
export interface Selection extends ViewWithRows {
  hovered: Target | null;
  pinned: Target | null;
  /** What is hovered, or else what is pinned. */
  active: Target | null;
  /** The rows of what is hovered, unless that is one row; and the rows of what is pinned. */
  inHovered: Mask | null;
  inPinned: Mask | null;
  /** How many brushed rows each part covers, if there is a brush. */
  brushedCounts: number[] | null;
  hover(target: Target | null): void;
  /** Pinning what is pinned lets it go. */
  pin(target: Target | null): void;
}

const withKeys = (view: ViewState, { node, condition, ...rest }: Target): Pinned => ({
  ...rest,
  ...(node !== undefined && { part: partAt(view, node).key }),
  ...(condition !== undefined && { condition: view.conditions[condition]?.key }),
});

/** Null if this view has no such part or condition. */
function withNumbers(view: ViewState, { part, condition, ...rest }: Pinned): Target | null {
  const find = (all: { key: string }[], key?: string) =>
    key === undefined ? undefined : all.findIndex((one) => one.key === key);
  const found = { node: find(view.nodes, part), condition: find(view.conditions, condition) };
  return found.node === -1 || found.condition === -1 ? null : { ...rest, ...found };
}

export const isSame = (a: Target | null, b: Target) =>
  a?.node === b.node && a?.condition === b.condition && a?.row === b.row && a?.brush === b.brush;

function useMask(host: Host, { view, rows }: ViewWithRows, target: Target | null) {
  const [axes, stale] = useAxes(host, target?.brush?.axes ?? []);
  return useMemo(() => {
    if (!rows || !target) return null;
    const { node, condition, row, brush } = target;
    if (brush) return axes && !stale ? rowsWithin(axes, brush) : null;
    if (row === undefined) return maskOf(view, rows, node, condition);
    return new Uint8Array(rows.leaves.length).fill(1, row, row + 1);
  }, [view, rows, target, axes, stale]);
}

export function useSelection(host: Host, shown: ViewWithRows): Selection {
  const { view, rows } = shown;
  const saved = useTrait(host, "_pinned");
  const pinned = useMemo(() => saved && withNumbers(view, saved), [view, saved]);
  // A hovered part's number means nothing in another tree.
  const [last, setLast] = useState<{ target: Target | null; version: string } | null>(null);
  const hovered = last?.version === view.version ? last.target : null;
  const inHovered = useMask(host, shown, hovered?.row === undefined ? hovered : null);
  const inPinned = useMask(host, shown, pinned);
  const brushed = hovered?.brush ? inHovered : pinned?.brush ? inPinned : null;
  return {
    ...shown,
    hovered,
    pinned,
    active: hovered ?? pinned,
    inHovered,
    inPinned,
    brushedCounts: useMemo(
      () => rows && brushed && countsByPart(view, rows, brushed),
      [view, rows, brushed],
    ),
    hover: (target) => setLast({ target, version: view.version }),
    pin: (target) =>
      host.set("_pinned", target && !isSame(pinned, target) ? withKeys(view, target) : null),
  };
}

/** The node at which a target's path ends: its own, or its row's leaf. */
export const endOfPath = ({ rows }: Selection, target: Target | null) =>
  target?.row === undefined ? target?.node : rows?.leaves[target.row];

/** In a rule set, a row's path is every rule that it fires. */
export function isOnPath(selection: Selection, node: number): boolean {
  const { view, rows, active } = selection;
  if (view.kind === "rules") {
    if (active?.row === undefined || !rows?.covers) return active?.node === node;
    return isSet(rows, rows.covers, node, active.row);
  }
  const end = endOfPath(selection, active);
  return end !== undefined && node <= end && end < nodeAt(view, node).end;
}

/** Event handlers that make keyboard focus do what hover does. */
export function hoverHandlers({ hover }: Selection, target: Target, outer: Target | null = null) {
  const enter = () => hover(target);
  const leave = () => hover(outer);
  return { onMouseEnter: enter, onMouseLeave: leave, onFocus: enter, onBlur: leave };
}
