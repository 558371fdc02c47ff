import { useRef, useState } from "preact/hooks";
import { clamp } from "../numbers";
import type { Size } from "../size";
import type { Place } from "./Bands";
import { READABLE } from "./folding";

interface Camera {
  x: number;
  y: number;
  scale: number;
}

const MARGIN = 14;

/** Centres the content. What does not fit at the `least` scale is shown from its root. */
function fitted(room: Size, content: Size, least: number, root?: Place): Camera {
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
export function useCamera(room: Size, content: Size, root?: Place) {
  const [moved, setMoved] = useState<Camera | null>(null);
  const [whole, setWhole] = useState(false);
  const drag = useRef<{ x: number; y: number } | null>(null);
  // A little under READABLE, since folding goes by an estimate.
  const camera = moved ?? fitted(room, content, whole ? 0.02 : READABLE - 0.1, root);
  const fit = () => {
    setMoved(null);
    setWhole(true);
  };

  const zoom = (factor: number, x = room.width / 2, y = room.height / 2) => {
    const scale = clamp(camera.scale * factor, 0.02, 2.5);
    const ratio = scale / camera.scale;
    setMoved({ x: x - (x - camera.x) * ratio, y: y - (y - camera.y) * ratio, scale });
  };

  /** Brings a card into view, as when the keyboard moves to it. */
  const reveal = (card: HTMLElement) => {
    const x = (card.offsetLeft + card.offsetWidth / 2) * camera.scale;
    const y = (card.offsetTop + card.offsetHeight / 2) * camera.scale;
    const off = (at: number, side: number) => at < 3 * MARGIN || at > side - 3 * MARGIN;
    if (off(x + camera.x, room.width) || off(y + camera.y, room.height)) {
      setMoved({ ...camera, x: room.width / 2 - x, y: room.height / 2 - y });
    }
  };

  const handlers = {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0 || (event.target as Element).closest(".rx-card")) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      drag.current = { x: event.clientX - camera.x, y: event.clientY - camera.y };
    },
    onPointerMove({ clientX, clientY }: PointerEvent) {
      if (drag.current)
        setMoved({ ...camera, x: clientX - drag.current.x, y: clientY - drag.current.y });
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
  const transform = `translate(${camera.x}px, ${camera.y}px) scale(${camera.scale})`;
  return { transform, handlers, zoom, reveal, fit };
}
