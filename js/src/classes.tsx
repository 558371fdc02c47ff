import theme from "../../nbrulex/export/theme.json";

/** Each class has a shape as well as a colour. */
const SHAPES = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M-3.6-3.6h7.2v7.2h-7.2z",
  "M0-4.6L4.8 3.8H-4.8z",
  "M0-5L5 0L0 5L-5 0z",
  "M0 4.6L4.8-3.8H-4.8z",
  "M-4.6 0L3.8 4.8V-4.8z",
  "M4.6 0L-3.8 4.8V-4.8z",
];

export const colourOf = (label: number) => theme.classes[label % theme.classes.length] as string;
export const shapeOf = (label: number) => SHAPES[label % SHAPES.length] as string;

export function ClassName({ label, classes }: { label: number; classes: string[] }) {
  return (
    <span class="rx-class" title={classes[label]}>
      <svg viewBox="-5 -5 10 10" aria-hidden="true">
        <path d={shapeOf(label)} fill={colourOf(label)} />
      </svg>
      <span>{classes[label]}</span>
    </span>
  );
}

export function ClassBar({ counts }: { counts: number[] }) {
  return (
    <span class="rx-bar">
      {counts.map(
        (n, label) =>
          n > 0 && <i key={label} style={{ flexGrow: n, background: colourOf(label) }} />,
      )}
    </span>
  );
}
