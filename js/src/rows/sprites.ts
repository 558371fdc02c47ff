/** The map's marks, blended by hand: thousands of canvas calls would take several frames. */

/** For each pixel that a mark covers: its offset from the centre, its colour and its opacity. */
export type Sprite = { dx: number; dy: number; r: number; g: number; b: number; alpha: number }[];

const made = new Map<string, Sprite>();

export function spriteOf(
  shape: string,
  how: "fill" | "stroke",
  colour: string,
  scale: number,
  opacity: number,
): Sprite {
  const key = [shape, how, colour, scale, opacity].join();
  const known = made.get(key);
  if (known) return known;
  const half = Math.ceil(6 * scale);
  const side = 2 * half;
  const pen = new OffscreenCanvas(side, side).getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.setTransform(scale, 0, 0, scale, half, half);
  pen.fillStyle = pen.strokeStyle = colour;
  pen.lineWidth = 1.6;
  pen[how](new Path2D(shape));
  const { data } = pen.getImageData(0, 0, side, side);
  const sprite = Array.from({ length: side * side }, (_, i) => {
    const [r = 0, g = 0, b = 0, a = 0] = data.subarray(4 * i, 4 * i + 4);
    const alpha = (opacity * a) / 255;
    return { dx: (i % side) - half, dy: Math.floor(i / side) - half, r, g, b, alpha };
  }).filter(({ alpha }) => alpha > 0);
  made.set(key, sprite);
  return sprite;
}

/** Lays a mark on an opaque image. The map's margins keep it clear of the edges. */
export function blend({ data, width }: ImageData, sprite: Sprite, x: number, y: number) {
  for (const { dx, dy, r, g, b, alpha } of sprite) {
    const at = 4 * ((y + dy) * width + x + dx);
    data[at] = r * alpha + (data[at] as number) * (1 - alpha);
    data[at + 1] = g * alpha + (data[at + 1] as number) * (1 - alpha);
    data[at + 2] = b * alpha + (data[at + 2] as number) * (1 - alpha);
  }
}
