/** How a tree is arranged, and how much of it is open at first. */
import { sum } from "../numbers";
import { nodeAt, nodesOf } from "../rows/covered";
import type { Size } from "../size";
import type { Test, ViewState } from "../wire";

/** Below this scale the text is too small to read, so a tree opens folded instead. */
export const LEGIBLE = 0.72;
/** The viewport grows with its tree, up to this height. */
const TALLEST = 600;
/** What the rest of the explorer and of JupyterLab take, with the first rows of the table. */
const AROUND = 360;
const COLUMN_LENGTHS = [24, 18, 12, 40];
const FEW_CLASSES = 4;
const SHORTEST_CHAIN = 3;

/** A long test is set in columns of equal length. */
export const linesOf = ({ conditions: { length } }: Test, most: number) =>
  Math.ceil(length / Math.ceil(length / most));

/**
 * The tests whose next test goes below them. A run of tests that each split off one leaf reads
 * as a list; left to right it would be a thin line, far wider than the page.
 */
export function chainsOf(view: ViewState): Set<number> {
  const nodes = nodesOf(view);
  const next = (i: number) => {
    const children = nodes[i]?.children ?? [];
    const tests = children.filter((child) => nodes[child]?.test);
    const yesOrNo = children.length === 2 && nodes[children[1] ?? -1]?.branch === "no";
    return yesOrNo && tests.length === 1 ? tests[0] : undefined;
  };
  const chained = new Set<number>();
  nodes.forEach((_, first) => {
    if (chained.has(first)) return;
    const run = [];
    for (let i = first, to = next(i); to !== undefined; i = to, to = next(i)) run.push(i);
    if (run.length + 1 >= SHORTEST_CHAIN) for (const i of run) chained.add(i);
  });
  return chained;
}

/** In Latin letters: East Asian characters take two. */
const breadth = (text: string) => text.replace(/[\u2e80-\ud7af]/g, "xx").length;

/** With the sizes in styles/points.css. */
function tableSize({ lines }: Test): Size {
  const name = Math.max(...lines.map((line) => breadth(line.name)));
  const bands = lines.map((line) => sum(line.bands.map((band) => 6.2 * breadth(band.text) + 30)));
  return {
    width: 70 + Math.min(180, 6.2 * name) + Math.min(420, Math.max(...bands)),
    height: 46 + 16 * sum(bands.map((width) => Math.ceil(width / 420))),
  };
}

/** Roughly the room that a test's card takes, with the sizes in styles/tree.css. */
function cardSize(view: ViewState, test: Test, mostLines: number): Size {
  if (test.lines.length > 0) return tableSize(test);
  const lengths = test.conditions.map((c) => breadth(view.conditions[c]?.text ?? ""));
  const columns = Math.ceil(lengths.length / linesOf(test, mostLines));
  const lines = sum(lengths.map((length) => Math.ceil(length / 44))) / columns;
  return {
    width: 20 + columns * (16 + 6.2 * Math.min(44, Math.max(10, ...lengths))),
    height: 30 + 17.4 * (Math.ceil(lines) + (test.heading ? 1 : 0)),
  };
}

/** The tests to show at first: the way to each class's largest leaf, then those with most rows. */
function unfold(view: ViewState, chains: Set<number>, room: Size, mostLines: number) {
  const open = new Set([0]);
  const estimate = (i: number): Size => {
    const { test, children } = nodeAt(view, i);
    if (!test || !open.has(i)) return { width: 104, height: test ? 70 : 58 };
    const card = cardSize(view, test, mostLines);
    const next = chains.has(i) ? children.find((child) => nodeAt(view, child).test) : undefined;
    const beside = children.filter((child) => child !== next).map(estimate);
    const below = next === undefined ? { width: 0, height: 0 } : estimate(next);
    const height = Math.max(card.height + 12, sum(beside.map((size) => size.height)));
    return {
      width: Math.max(below.width, card.width + 58 + Math.max(...beside.map((s) => s.width))),
      height: height + (next === undefined ? 0 : 16 + below.height),
    };
  };
  const scale = () => {
    const size = estimate(0);
    return Math.min(1, (room.width - 28) / size.width, (room.height - 28) / size.height);
  };
  const rowsAt = (i: number) => nodeAt(view, i).trainingRows;
  const bySize = [...view.nodes.keys()].sort((a, b) => rowsAt(b) - rowsAt(a));
  const largestLeaves = view.classes.flatMap(
    (_, label) =>
      bySize.find((i) => !nodeAt(view, i).test && nodeAt(view, i).label === label) ?? [],
  );
  for (const i of [...largestLeaves, ...bySize]) {
    const way: number[] = [];
    for (let at: number | null = i; at !== null && !open.has(at); at = nodeAt(view, at).parent) {
      if (nodeAt(view, at).test) way.push(at);
    }
    if (way.length === 0 || (way.length > 1 && !largestLeaves.includes(i))) continue;
    for (const at of way) open.add(at);
    // The user can pan to a main path, but would not know to look for one that is folded away.
    const isKept = largestLeaves.length <= FEW_CLASSES && largestLeaves.includes(i);
    if (!isKept && scale() < LEGIBLE) for (const at of way) open.delete(at);
  }
  return { open, mostLines, scale: scale(), tallest: room.height };
}

/**
 * The length of column that shows most of the tree, and then shows it largest. The viewport
 * leaves the row table in the window, unless the tree would then not be whole and legible.
 */
export function opening(view: ViewState, chains: Set<number>, width: number) {
  const within = (height: number) =>
    COLUMN_LENGTHS.map((mostLines) => unfold(view, chains, { width, height }, mostLines)).reduce(
      (best, next) => (next.open.size + next.scale > best.open.size + best.scale ? next : best),
    );
  const low = Math.max(240, innerHeight - AROUND);
  const short = low < TALLEST && within(low);
  const isWhole = short && short.open.size >= nodesOf(view).filter((node) => node.test).length;
  return isWhole && short.scale >= LEGIBLE ? short : within(TALLEST);
}

export function visibleNodes(view: ViewState, isOpen: (node: number) => boolean): number[] {
  const visible = [];
  for (let i = 0; i < view.nodes.length; i = isOpen(i) ? i + 1 : nodeAt(view, i).end) {
    visible.push(i);
  }
  return visible;
}
