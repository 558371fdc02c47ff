export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

export const whole = (value: number) => value.toLocaleString("en-US");

export const counted = (n: number, one: string, many = `${one}s`) =>
  `${whole(n)} ${n === 1 ? one : many}`;

/** A dash where there is nothing to divide, and 100% only where nothing is missing. */
export function percent(part: number | null, total: number): string {
  if (part === null || total === 0) return "–";
  return part === total ? "100%" : `${Math.min(99.9, (100 * part) / total).toFixed(1)}%`;
}

export const clamp = (value: number, low: number, high: number) =>
  Math.max(low, Math.min(high, value));
