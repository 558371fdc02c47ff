import { colourOf } from "../classes";
import { Memo } from "../Memo";
import { clamp, sum } from "../numbers";
import { nodeAt, nodesOf } from "../rows/covered";
import { endOfPath, isOnPath, type Selection } from "../selection";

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

/** The edges: as wide as their rows, and striped by the model's answers. */
export function Edges({ selection, places }: { selection: Selection; places: Map<number, Place> }) {
  const { view } = selection;
  const perRow = FULL / Math.max(1, sum(nodeAt(view, 0).counts));
  const tracing = (endOfPath(selection, selection.active) ?? 0) > 0;
  const edges = nodesOf(view).flatMap((parent, i) => {
    const from = places.get(i);
    if (!from) return [];
    const isBelow = (child: number) => places.get(child)?.left === from.left;
    const widthOf = (child: number) => sum(nodeAt(view, child).counts) * perRow;
    let leaving = middle(from) - sum(parent.children.filter((c) => !isBelow(c)).map(widthOf)) / 2;
    return parent.children.map((child) => {
      const to = places.get(child);
      if (!to) return null;
      const { counts, key } = nodeAt(view, child);
      const width = widthOf(child);
      const stripe = isBelow(child)
        ? shaft(from.left + 30 - width / 2, from.bottom, to.top)
        : ribbon(from.right, leaving, to.left, middle(to) - width / 2, width);
      if (!isBelow(child)) leaving += width;
      const lit = isOnPath(selection, child);
      const draw = () => (
        <g class="rx-edge" data-lit={lit}>
          {width < 1 && <path class="rx-thread" d={stripe(width / 2, width / 2)} />}
          {counts.map((n, label) => {
            const depth = sum(counts.slice(0, label)) * perRow;
            const d = stripe(depth, depth + n * perRow);
            return n > 0 && <path key={label} d={d} fill={colourOf(label)} />;
          })}
        </g>
      );
      return <Memo key={key} inputs={[view, places, lit]} draw={draw} />;
    });
  });
  return (
    <svg class="rx-edges" data-tracing={tracing} aria-hidden="true">
      {edges}
    </svg>
  );
}
