/** Okabe and Ito's colours, then three of Tol's; each class has a shape as well. */
const COLOURS = [
  "#2b8cd0",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#d55e00",
  "#7cc7f0",
  "#c9bb2a",
  "#8a72d6",
  "#999933",
  "#aa4499",
];
const SHAPES = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M-3.6-3.6h7.2v7.2h-7.2z",
  "M0-4.6L4.8 3.8H-4.8z",
  "M0-5L5 0L0 5L-5 0z",
  "M0 4.6L4.8-3.8H-4.8z",
  "M-4.6 0L3.8 4.8V-4.8z",
  "M4.6 0L-3.8 4.8V-4.8z",
];

export const colourOf = (label: number) => COLOURS[label % COLOURS.length] as string;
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
