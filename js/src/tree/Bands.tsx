import { colourOf } from "../classes";
import { sum } from "../numbers";
import { endOfPath, isOnPath, type Linked, nodeAt } from "../scene";

/** Where a card is: its two sides and its middle height. */
export interface Place {
  left: number;
  right: number;
  y: number;
}

/** The width of a band that carries every row. */
const FULL = 40;

function stripe(x0: number, y0: number, x1: number, y1: number, width: number): string {
  const x = (x0 + x1) / 2;
  const back = `C${x} ${y1 + width} ${x} ${y0 + width} ${x0} ${y0 + width}`;
  return `M${x0} ${y0}C${x} ${y0} ${x} ${y1} ${x1} ${y1}v${width}${back}z`;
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
      const start = from.y + leaving;
      leaving += width;
      let offset = 0;
      const stripes = counts.map((n, label) => {
        const d = stripe(
          from.right,
          start + offset,
          to.left,
          to.y - width / 2 + offset,
          n * perRow,
        );
        offset += n * perRow;
        return n > 0 && <path key={label} d={d} fill={colourOf(label)} />;
      });
      return (
        <g key={key} class="rx-band" data-lit={tracing ? isOnPath(linked, child) : undefined}>
          <path class="rx-thread" d={stripe(from.right, start + width / 2, to.left, to.y, 0)} />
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
