import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp } from "../numbers";
import type { Size } from "../size";
import type { Place } from "./Edges";
import { LEGIBLE } from "./layout";

interface Transform {
  x: number;
  y: number;
  scale: number;
}

const MARGIN = 14;

/** Centres the content. What does not fit at the `least` scale is shown from its root. */
function fitted(room: Size, content: Size, least: number, root?: Place): Transform {
  const fit = (side: keyof Size) => (room[side] - 2 * MARGIN) / Math.max(1, content[side]);
  const scale = clamp(Math.min(fit("width"), fit("height")), least, 1);
  const spare = room.height - content.height * scale;
  const atRoot = root ? (room.height - (root.top + root.bottom) * scale) / 2 : 0;
  return {
    x: Math.round(Math.max(MARGIN, (room.width - content.width * scale) / 2)),
    y: Math.round(spare >= 0 ? spare / 2 : clamp(atRoot, spare - MARGIN, MARGIN)),
    scale,
  };
}

/** Pan and zoom. Each new tree is fitted until the user moves it, and readable until they fit it. */
export function useZoom(room: Size, content: Size, version: string, root?: Place) {
  const [moved, setMoved] = useState<Transform | null>(null);
  const [whole, setWhole] = useState(false);
  useLayoutEffect(() => setMoved(null), [version]);
  const drag = useRef<{ x: number; y: number } | null>(null);
  // A little under LEGIBLE, since folding goes by an estimate.
  const current = moved ?? fitted(room, content, whole ? 0.02 : LEGIBLE - 0.05, root);
  const fit = () => {
    setMoved(null);
    setWhole(true);
  };

  const zoom = (factor: number, x = room.width / 2, y = room.height / 2) => {
    const scale = clamp(current.scale * factor, 0.02, 2.5);
    const ratio = scale / current.scale;
    setMoved({ x: x - (x - current.x) * ratio, y: y - (y - current.y) * ratio, scale });
  };

  /** Brings a card into view, as when the keyboard moves to it. */
  const reveal = (card: HTMLElement) => {
    const shift = (offset: number, length: number, at: number, side: number) => {
      const [from, to] = [at + offset * current.scale, at + (offset + length) * current.scale];
      if (from >= 0 && to <= side) return 0;
      return Math.max((side - from - to) / 2, MARGIN - from);
    };
    const x = shift(card.offsetLeft, card.offsetWidth, current.x, room.width);
    const y = shift(card.offsetTop, card.offsetHeight, current.y, room.height);
    if (x || y) setMoved({ ...current, x: current.x + x, y: current.y + y });
  };

  const handlers = {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0 || (event.target as Element).closest(".rx-card")) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      drag.current = { x: event.clientX - current.x, y: event.clientY - current.y };
    },
    onPointerMove({ clientX, clientY }: PointerEvent) {
      if (drag.current)
        setMoved({ ...current, x: clientX - drag.current.x, y: clientY - drag.current.y });
    },
    onLostPointerCapture() {
      drag.current = null;
    },
    onWheel(event: WheelEvent) {
      // The plain wheel is left to the page. A pinch arrives as Ctrl and wheel.
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
      zoom(
        Math.exp(-clamp(event.deltaY, -30, 30) / 150),
        event.clientX - left,
        event.clientY - top,
      );
    },
  };
  const transform = `translate(${current.x}px, ${current.y}px) scale(${current.scale})`;
  return { transform, handlers, by: zoom, reveal, fit };
}
