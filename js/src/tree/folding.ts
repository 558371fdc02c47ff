import { sum } from "../numbers";
import { nodeAt } from "../scene";
import type { Size } from "../size";
import type { Drawing } from "../wire";

/** Below this scale the text is too small to read, so a tree opens folded instead. */
const READABLE = 0.8;

/** Roughly the room that a subtree takes, with the sizes in styles/tree.css. */
function estimate(drawing: Drawing, open: Set<number>, i: number): Size {
  const { test, children } = nodeAt(drawing, i);
  if (!test || !open.has(i)) return { width: 120, height: test ? 76 : 58 };
  const lengths = test.conditions.map((c) => drawing.conditions[c]?.text.length ?? 0);
  const lines = sum(lengths.map((length) => Math.ceil(length / 32))) + (test.quantifier ? 1 : 0);
  const below = children.map((child) => estimate(drawing, open, child));
  return {
    width: 90 + 6 * Math.min(32, Math.max(10, ...lengths)) + Math.max(...below.map((s) => s.width)),
    height: Math.max(46 + 18 * lines, sum(below.map((s) => s.height))),
  };
}

/** The tests to show at first: those with most rows, for as long as the tree stays readable. */
export function openAtFirst(drawing: Drawing, room: Size): Set<number> {
  const open = new Set([0]);
  const bySize = drawing.nodes
    .map((node, i) => ({ node, i }))
    .filter(({ node }) => node.test)
    .sort((a, b) => b.node.trainingRows - a.node.trainingRows);
  for (const { node, i } of bySize) {
    if (node.parent === null || !open.has(node.parent)) continue;
    open.add(i);
    const { width, height } = estimate(drawing, open, 0);
    if (width * READABLE > room.width || height * READABLE > room.height) open.delete(i);
  }
  return open;
}

export function visibleNodes(drawing: Drawing, isOpen: (node: number) => boolean): number[] {
  const visible = [];
  for (let i = 0; i < drawing.nodes.length; i = isOpen(i) ? i + 1 : nodeAt(drawing, i).end) {
    visible.push(i);
  }
  return visible;
}
