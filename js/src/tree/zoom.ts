import { useRef, useState } from "preact/hooks";
import { clamp } from "../numbers";
import type { Size } from "../size";
import type { Place } from "./Edges";
import { READABLE } from "./layout";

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

/** Pan and zoom. The content stays fitted until the user moves it, and readable until they fit it. */
export function useZoom(room: Size, content: Size, root?: Place) {
  const [moved, setMoved] = useState<Transform | null>(null);
  const [whole, setWhole] = useState(false);
  const drag = useRef<{ x: number; y: number } | null>(null);
  // A little under READABLE, since folding goes by an estimate.
  const current = moved ?? fitted(room, content, whole ? 0.02 : READABLE - 0.1, root);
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
    const x = (card.offsetLeft + card.offsetWidth / 2) * current.scale;
    const y = (card.offsetTop + card.offsetHeight / 2) * current.scale;
    const off = (at: number, side: number) => at < 3 * MARGIN || at > side - 3 * MARGIN;
    if (off(x + current.x, room.width) || off(y + current.y, room.height)) {
      setMoved({ ...current, x: room.width / 2 - x, y: room.height / 2 - y });
    }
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
