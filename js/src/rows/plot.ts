/** The map's geometry and painting. */
import { colourOf, shapeOf } from "../classes";
import { clamp, sum } from "../numbers";
import type { Size } from "../size";
import type { Tick } from "../wire";
import type { Axis } from "./axes";
import { disagrees, type Mask, type Rows } from "./covered";
import { blend, type Sprite, spriteOf } from "./sprites";

/** Past this many rows the map draws a sample. Counts and brushes still use every row. */
export const MOST_POINTS = 3000;
const PAD = 12;
const FAR = 65535;
/** Pixels: about one letter of a label, and the most that labels take from the points. */
const [LETTER, GUTTER] = [5.6, 64];
const CROSS = "M-5-5L5 5M-5 5L5-5";

export type Point = [x: number, y: number];

export interface Plot extends Size {
  ticks: { x: Tick[]; y: Tick[] };
  /** The room for labels, to the left of the points and below them. */
  gutter: Point;
  /** Whether the x labels are slanted, since they would not fit side by side. */
  slanted: boolean;
  at(row: number): Point;
  /** From positions on the two axes to the screen, and back. */
  pointAt(positions: Point): Point;
  positionsAt(point: Point): Point;
  drawn: number[];
}

export function plotOf(x: Axis, y: Axis, { width, height }: Size): Plot {
  const lengths = ({ ticks }: Axis) => ticks.map(([, text]) => LETTER * text.length + 6);
  const left = Math.min(GUTTER, Math.max(0, ...lengths(y)));
  const slanted = sum(lengths(x)) > width - left;
  const below = slanted ? 0.7 * Math.min(GUTTER, Math.max(...lengths(x))) : PAD;
  const [x0, y0] = [left + PAD, height - below - PAD];
  const [xStep, yStep] = [(width - PAD - x0) / FAR, (PAD - y0) / FAR];
  const across = (position = 0) => x0 + position * xStep;
  const up = (position = 0) => y0 + position * yStep;
  const total = x.positions.length;
  const length = Math.min(total, MOST_POINTS);
  // One row from each stretch, at an uneven offset, so that a periodic order cannot hide a class.
  const edge = (i: number) => Math.floor((i * total) / length);
  const pick = (i: number) => edge(i) + Math.floor(((i * 0.618034) % 1) * (edge(i + 1) - edge(i)));
  return {
    width,
    height,
    ticks: {
      x: x.ticks.map(([position, text]) => [across(position), text]),
      y: y.ticks.map(([position, text]) => [up(position), text]),
    },
    gutter: [left, below],
    slanted,
    pointAt: ([a, b]) => [across(a), up(b)],
    positionsAt: ([a, b]) => [(a - x0) / xStep, (b - y0) / yStep],
    at: (row) => [across(x.positions[row]), up(y.positions[row])],
    drawn: Array.from({ length }, (_, i) => pick(i)),
  };
}

export function rowNear(plot: Plot, [x, y]: Point): number | undefined {
  let best: number | undefined;
  let reach = 10;
  for (const row of plot.drawn) {
    const [px, py] = plot.at(row);
    const distance = Math.hypot(px - x, py - y);
    if (distance < reach) [best, reach] = [row, distance];
  }
  return best;
}

/** Labels that would run into the one before are left out. */
function paintTicks(
  pen: CanvasRenderingContext2D,
  { ticks, gutter, slanted, width, height }: Plot,
) {
  const [left, below] = gutter;
  const most = Math.floor(GUTTER / LETTER);
  const short = (text: string) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
  pen.globalAlpha = 0.08;
  for (const [x] of ticks.x) pen.fillRect(Math.round(x), 0, 1, height - below);
  for (const [y] of ticks.y) pen.fillRect(left, Math.round(y), width, 1);
  pen.globalAlpha = 0.65;
  pen.textAlign = "right";
  let free = 0;
  for (const [x, text] of ticks.x) {
    const length = slanted ? 8 : pen.measureText(text).width;
    const right = clamp(x + length / 2, length + 2, width - 2);
    if (right - length < free) continue;
    free = right + 4;
    pen.save();
    pen.translate(right, slanted ? height - below + 2 : height - 3);
    pen.rotate(slanted ? -Math.PI / 4 : 0);
    pen.fillText(slanted ? short(text) : text, 0, 0);
    pen.restore();
  }
  free = height;
  for (const [y, text] of ticks.y) {
    if (y > free) continue;
    free = y - 10;
    pen.fillText(short(text), left, y + 3, left);
  }
}

export function paint(canvas: HTMLCanvasElement, plot: Plot, rows: Rows, lit: Mask | null) {
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen || plot.width < 1 || plot.height < 1) return;
  const ratio = devicePixelRatio;
  const { color: ink, backgroundColor: paper, fontFamily } = getComputedStyle(canvas);
  canvas.width = plot.width * ratio;
  canvas.height = plot.height * ratio;
  pen.scale(ratio, ratio);
  pen.font = `10px ${fontFamily}`;
  pen.fillStyle = paper;
  pen.fillRect(0, 0, plot.width, plot.height);
  pen.fillStyle = ink;
  paintTicks(pen, plot);

  const scale = (plot.drawn.length > 600 ? 0.5 : 0.8) * ratio;
  const image = pen.getImageData(0, 0, canvas.width, canvas.height);
  const stamp = (sprite: Sprite, row: number) => {
    const [x, y] = plot.at(row);
    blend(image, sprite, Math.round(x * ratio), Math.round(y * ratio));
  };
  const faint = spriteOf(shapeOf(0), "fill", ink, 0.6 * scale, 0.16);
  const cross = spriteOf(CROSS, "stroke", ink, scale, 0.88);
  const marks: Sprite[] = [];
  const classes = rows.answers.length > 0 ? rows.answers : rows.predicted;
  const bright = plot.drawn.filter((row) => !lit || lit[row]);
  for (const row of plot.drawn) if (lit && !lit[row]) stamp(faint, row);
  for (const row of bright) {
    const label = classes[row] ?? 0;
    marks[label] ??= spriteOf(shapeOf(label), "fill", colourOf(label), scale, 0.88);
    stamp(marks[label], row);
  }
  for (const row of bright) if (disagrees(rows, row)) stamp(cross, row);
  pen.putImageData(image, 0, 0);
}
