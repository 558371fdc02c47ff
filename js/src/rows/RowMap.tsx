import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Host, useLoaded } from "../host";
import { whole } from "../numbers";
import { type Mask, type Rows, type Selection, sizeOf } from "../selection";
import { useSize } from "../size";
import { type Axis, MOST_POINTS, type Point, paint, plotOf, rowNear, rowsWithin } from "./plot";

interface Props {
  host: Host;
  selection: Selection;
  rows: Rows;
  lit: Mask | null;
  brush(mask: Mask | null): void;
}

function useAxis(host: Host, axis: number): Axis | null {
  return useLoaded(async () => {
    const { ticks, buffers } = await host.ask("axis", { axis });
    return { ticks, positions: new Uint16Array(buffers[0] as ArrayBuffer) };
  }, [axis]);
}

const pointOf = (event: MouseEvent): Point => [event.offsetX, event.offsetY];

function rectangle([[x0, y0], [x1, y1]]: [Point, Point]) {
  const [left, top, width, height] = [
    Math.min(x0, x1),
    Math.min(y0, y1),
    Math.abs(x1 - x0),
    Math.abs(y1 - y0),
  ].map((n) => `${n}px`);
  return { left, top, width, height };
}

export function RowMap({ host, selection, rows, lit, brush }: Props) {
  const { view, hovered } = selection;
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const [axes, setAxes] = useState({ x: 0, y: 1 });
  const x = useAxis(host, axes.x);
  const y = useAxis(host, axes.y);
  const plot = useMemo(() => x && y && plotOf(x, y, size), [x, y, size]);
  const [box, setBox] = useState<[Point, Point] | null>(null);
  const anchor = useRef<Point | null>(null);

  const repaint = () => {
    if (canvas.current && plot) paint(canvas.current, plot, rows, lit);
  };
  const clear = () => {
    setBox(null);
    brush(null);
  };
  useLayoutEffect(repaint, [plot, rows, lit]);
  useLayoutEffect(clear, [plot]);
  // Lab hides the page while it swaps themes, so no transition runs. It names the theme on the body.
  useLayoutEffect(() => {
    const observer = new MutationObserver(repaint);
    observer.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
    return () => observer.disconnect();
  });

  const move = (event: PointerEvent) => {
    if (!plot) return;
    const [from, here] = [anchor.current, pointOf(event)];
    if (!from) {
      const row = rowNear(plot, here);
      if (row !== hovered?.row) selection.hover(row === undefined ? null : { row });
    } else if (Math.hypot(here[0] - from[0], here[1] - from[1]) > 4) {
      selection.hover(null);
      setBox([from, here]);
      brush(rowsWithin(plot, rows, from, here));
    }
  };
  const start = (event: PointerEvent) => {
    canvas.current?.setPointerCapture(event.pointerId);
    anchor.current = pointOf(event);
    clear();
  };

  const total = rows.leaves.length;
  const ring = hovered?.row === undefined ? undefined : plot?.at(hovered.row);
  return (
    <div class="rx-map">
      <div class="rx-toolbar">
        {(["x", "y"] as const).map((side) => (
          <label key={side}>
            {side}
            <select
              aria-label={`${side} axis`}
              value={axes[side]}
              onChange={(e) => setAxes({ ...axes, [side]: e.currentTarget.selectedIndex })}
            >
              {view.axes.map((name, i) => (
                <option key={i} value={i}>
                  {name}
                </option>
              ))}
            </select>
          </label>
        ))}
      </div>
      <div class="rx-plot">
        {/* A new theme changes the canvas's CSS colour, whose transition asks for a repaint. */}
        <canvas
          ref={canvas}
          role="img"
          aria-label={`Map of the ${view.source}`}
          onTransitionEnd={repaint}
          onPointerDown={start}
          onPointerMove={move}
          onLostPointerCapture={() => {
            anchor.current = null;
          }}
          onPointerLeave={() => selection.hover(null)}
        />
        {box && <div class="rx-brush" style={rectangle(box)} />}
        {ring && <div class="rx-ring" style={{ left: `${ring[0]}px`, top: `${ring[1]}px` }} />}
      </div>
      <small class="rx-line">
        <span class="rx-lit-count">
          {lit && `${whole(sizeOf(lit))} of `}
          {whole(total)} {view.source}
        </span>
        {rows.answers.length > 0 && <span>✕ {view.kind} ≠ model</span>}
      </small>
      {total > MOST_POINTS && (
        <small>A sample of {whole(MOST_POINTS)} is drawn; counts are exact.</small>
      )}
    </div>
  );
}
