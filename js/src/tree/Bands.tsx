import { colourOf } from "../classes";
import { clamp, sum } from "../numbers";
import { endOfPath, isOnPath, type Linked, nodeAt } from "../scene";

/** Where a card is: its two sides and its middle height. */
export interface Place {
  left: number;
  right: number;
  y: number;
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

/** The edges: as wide as their rows, and striped by the model's answers. */
export function Bands({ linked, places }: { linked: Linked; places: Map<number, Place> }) {
  const { drawing } = linked;
  const perRow = FULL / Math.max(1, sum(nodeAt(drawing, 0).counts));
  const tracing = (endOfPath(linked) ?? 0) > 0;
  const bands = drawing.nodes.flatMap((parent, i) => {
    const from = places.get(i);
    let leaving = (-sum(parent.counts) * perRow) / 2;
    return parent.children.map((child) => {
      const to = places.get(child);
      if (!from || !to) return null;
      const { counts, key } = nodeAt(drawing, child);
      const width = sum(counts) * perRow;
      const stripe = ribbon(from.right, from.y + leaving, to.left, to.y - width / 2, width);
      leaving += width;
      let depth = 0;
      const stripes = counts.map((n, label) => {
        const d = stripe(depth, depth + n * perRow);
        depth += n * perRow;
        return n > 0 && <path key={label} d={d} fill={colourOf(label)} />;
      });
      return (
        <g key={key} class="rx-band" data-lit={tracing ? isOnPath(linked, child) : undefined}>
          {width < 1 && <path class="rx-thread" d={stripe(width / 2, width / 2)} />}
          {stripes}
        </g>
      );
    });
  });
  return (
    <svg class="rx-bands" aria-hidden="true">
      {bands}
    </svg>
  );
}
