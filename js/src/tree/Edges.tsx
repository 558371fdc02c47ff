import { useMemo } from "preact/hooks";
import { colourOf } from "../classes";
import { clamp, sum } from "../numbers";
import { nodeAt, nodesOf } from "../rows/covered";
import { isOnPath, type Selection } from "../selection";
import type { ViewState } from "../wire";

/** Where a card is. */
export interface Place {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** The width of a band that carries every row. */
const FULL = 36;

/** Returns the outline of the part of a band between two distances from its top edge. */
function ribbon(x0: number, y0: number, x1: number, y1: number, width: number) {
  // The outer edge of a steep band turns later than the inner one, or the band would pinch.
  const lean = clamp((y1 - y0) / 50, -1, 1);
  const turn = (depth: number) => (x0 + x1) / 2 + lean * (width / 2 - depth);
  return (a: number, b: number) =>
    `M${x0} ${y0 + a}C${turn(a)} ${y0 + a} ${turn(a)} ${y1 + a} ${x1} ${y1 + a}` +
    `V${y1 + b}C${turn(b)} ${y1 + b} ${turn(b)} ${y0 + b} ${x0} ${y0 + b}z`;
}

/** The same for a band that runs straight down, from one test of a chain to the next. */
function shaft(x: number, y0: number, y1: number) {
  return (a: number, b: number) => `M${x + a} ${y0}V${y1}H${x + b}V${y0}z`;
}

const middle = ({ top, bottom }: Place) => (top + bottom) / 2;

/** Each edge by the node that it leads to: as wide as its rows, and striped by the model's answers. */
function edgesOf(view: ViewState, places: Map<number, Place>) {
  const perRow = FULL / Math.max(1, sum(nodeAt(view, 0).counts));
  return nodesOf(view).flatMap((parent, i) => {
    const from = places.get(i);
    if (!from) return [];
    const isBelow = (child: number) => places.get(child)?.left === from.left;
    const widthOf = (child: number) => sum(nodeAt(view, child).counts) * perRow;
    let leaving = middle(from) - sum(parent.children.filter((c) => !isBelow(c)).map(widthOf)) / 2;
    return parent.children.flatMap((child) => {
      const to = places.get(child);
      if (!to) return [];
      const { counts } = nodeAt(view, child);
      const width = widthOf(child);
      const stripe = isBelow(child)
        ? shaft(from.left + 30 - width / 2, from.bottom, to.top)
        : ribbon(from.right, leaving, to.left, middle(to) - width / 2, width);
      if (!isBelow(child)) leaving += width;
      const stripes = counts.map((n, label) => {
        const depth = sum(counts.slice(0, label)) * perRow;
        return n > 0 ? stripe(depth, depth + n * perRow) : "";
      });
      return { child, stripes, thread: width < 1 ? stripe(width / 2, width / 2) : "" };
    });
  });
}

/** One path for each class, since the browser's time goes by the number of elements. */
function drawn(edges: ReturnType<typeof edgesOf>) {
  return (
    <g class="rx-edge">
      <path class="rx-thread" d={edges.map((edge) => edge.thread).join("")} />
      {edges[0]?.stripes.map((_, label) => (
        <path
          key={label}
          d={edges.map((edge) => edge.stripes[label]).join("")}
          fill={colourOf(label)}
        />
      ))}
    </g>
  );
}

/** The lit path is drawn over the others, so that a hover changes none of them. */
export function Edges({ selection, places }: { selection: Selection; places: Map<number, Place> }) {
  const edges = useMemo(() => edgesOf(selection.view, places), [selection.view, places]);
  const all = useMemo(() => drawn(edges), [edges]);
  const lit = edges.filter(({ child }) => isOnPath(selection, child));
  return (
    <>
      <svg class="rx-edges" aria-hidden="true" style={{ opacity: lit.length > 0 ? 0.3 : 0.6 }}>
        {all}
      </svg>
      <svg class="rx-edges" aria-hidden="true">
        {drawn(lit)}
      </svg>
    </>
  );
}
