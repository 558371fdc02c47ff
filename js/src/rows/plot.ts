/** The map's geometry and painting. */
import { colourOf, shapeOf } from "../classes";
import { disagrees, type Mask, type Rows } from "../selection";
import type { Size } from "../size";
import type { Tick } from "../wire";
import { blend, type Sprite, spriteOf } from "./sprites";

/** Past this many rows the map draws a sample. Counts and brushes still use every row. */
export const MOST_POINTS = 3000;
const PAD = 12;
const FAR = 65535;
const CROSS = "M-5-5L5 5M-5 5L5-5";

export interface Axis {
  positions: Uint16Array;
  ticks: Tick[];
}
export type Point = [x: number, y: number];

export interface Plot extends Size {
  ticks: { x: Tick[]; y: Tick[] };
  at(row: number): Point;
  drawn: number[];
}

export function plotOf(x: Axis, y: Axis, { width, height }: Size): Plot {
  const across = (position = 0) => PAD + (position / FAR) * (width - 2 * PAD);
  const up = (position = 0) => height - 2 * PAD - (position / FAR) * (height - 3 * PAD);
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

export function rowsWithin(plot: Plot, rows: Rows, [x0, y0]: Point, [x1, y1]: Point): Mask {
  return new Uint8Array(rows.leaves.length).map((_, row) => {
    const [x, y] = plot.at(row);
    return Number((x - x0) * (x - x1) <= 0 && (y - y0) * (y - y1) <= 0);
  });
}

function paintTicks(pen: CanvasRenderingContext2D, { ticks, width, height }: Plot) {
  pen.globalAlpha = 0.08;
  for (const [x] of ticks.x) pen.fillRect(Math.round(x), 0, 1, height - 14);
  for (const [y] of ticks.y) pen.fillRect(0, Math.round(y), width, 1);
  pen.globalAlpha = 0.65;
  let free = 0;
  for (const [x, text] of ticks.x) {
    const length = pen.measureText(text).width;
    const left = Math.min(Math.max(x - length / 2, 2), width - length - 2);
    if (left < free) continue;
    pen.fillText(text, left, height - 3);
    free = left + length + 6;
  }
  for (const [y, text] of ticks.y) pen.fillText(text, 3, y - 2);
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
