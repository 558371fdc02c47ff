import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Host, useTrait } from "../host";
import { type Linked, nodeAt } from "../scene";
import { useSize } from "../size";
import { Bands, type Place } from "./Bands";
import { Card } from "./Card";
import { useCamera } from "./camera";
import { openAtFirst, visibleNodes } from "./folding";

interface Props {
  host: Host;
  linked: Linked;
  flow: number[] | null;
}

function measure(content: HTMLElement | null): Map<number, Place> {
  const cards = content?.querySelectorAll<HTMLElement>(".rx-card") ?? [];
  return new Map(
    [...cards].map(({ dataset, offsetLeft, offsetTop, offsetWidth, offsetHeight }) => [
      Number(dataset.node),
      { left: offsetLeft, right: offsetLeft + offsetWidth, y: offsetTop + offsetHeight / 2 },
    ]),
  );
}

/** The browser lays the cards out, so text of any script fits; the bands are drawn to match. */
export function TreeView({ host, linked, flow }: Props) {
  const { drawing } = linked;
  const viewport = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const room = useSize(viewport);
  const extent = useSize(content);
  const camera = useCamera(room, extent);
  const collapsed = useTrait(host, "_collapsed");
  const atFirst = useMemo(() => openAtFirst(drawing, room), [drawing, room]);
  const [places, setPlaces] = useState(new Map<number, Place>());
  const [current, setCurrent] = useState(0);
  useLayoutEffect(
    () => setPlaces(measure(content.current)),
    [drawing, collapsed, atFirst, extent, flow],
  );

  const isOpen = (i: number) => {
    const { test, key } = nodeAt(drawing, i);
    return test !== null && !(collapsed[key] ?? !atFirst.has(i));
  };
  const visible = visibleNodes(drawing, isOpen);
  const tabStop = visible.includes(current) ? current : 0;
  const toggle = (i: number) =>
    host.set("_collapsed", { ...collapsed, [nodeAt(drawing, i).key]: isOpen(i) });
  const folded = visible.length < drawing.nodes.length;
  const expandAll = () =>
    host.set("_collapsed", Object.fromEntries(drawing.nodes.map(({ key }) => [key, false])));

  const focus = (i: number | null | undefined) => {
    const card = content.current?.querySelector<HTMLElement>(`[data-node="${i}"]`);
    if (!card) return;
    setCurrent(i ?? 0);
    card.focus({ preventScroll: true });
    camera.reveal(card);
  };
  /** Goes round a test's conditions, which then light their rows as under the pointer. */
  const nextCondition = (node: number) => {
    const conditions = nodeAt(drawing, node).test?.conditions ?? [];
    const condition = conditions[conditions.indexOf(linked.target?.condition ?? -1) + 1];
    linked.point({ node, condition });
  };
  const press = (event: KeyboardEvent, i: number) => {
    const { test, parent } = nodeAt(drawing, i);
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => focus(visible[visible.indexOf(i) + 1]),
      ArrowUp: () => focus(visible[visible.indexOf(i) - 1]),
      ArrowRight: () => (isOpen(i) ? focus(i + 1) : test && toggle(i)),
      ArrowLeft: () => (isOpen(i) ? toggle(i) : focus(parent)),
      Home: () => focus(0),
      End: () => focus(visible.at(-1)),
      Enter: () => linked.pin(i),
      " ": () => nextCondition(i),
    };
    if (!actions[event.key]) return;
    event.preventDefault();

    actions[event.key]?.();
  };

  const subtree = (i: number, level: number): JSX.Element => (
    <div key={nodeAt(drawing, i).key} class="rx-subtree">
      <Card
        linked={linked}
        index={i}
        level={level}
        open={isOpen(i)}
        current={i === tabStop}
        brushed={flow?.[i]}
        toggle={() => toggle(i)}
        onKeyDown={(event) => press(event, i)}
      />
      {isOpen(i) && (
        <div class="rx-children">
          {nodeAt(drawing, i).children.map((child) => subtree(child, level + 1))}
        </div>
      )}
    </div>
  );

  return (
    <div class="rx-tree">
      <div class="rx-viewport" ref={viewport} {...camera.handlers}>
        <div class="rx-content" ref={content} style={{ transform: camera.transform }}>
          <Bands linked={linked} places={places} />
          <div role="tree" aria-label="Extracted tree">
            {subtree(0, 1)}
          </div>
        </div>
      </div>
      <div class="rx-toolbar rx-zoom">
        <small>Drag to pan, Ctrl + wheel to zoom</small>
        {folded && (
          <button type="button" onClick={expandAll}>
            Expand all
          </button>
        )}
        <button type="button" aria-label="Zoom out" onClick={() => camera.zoom(0.8)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => camera.zoom(1.25)}>
          +
        </button>
        <button type="button" onClick={camera.fit}>
          Fit
        </button>
      </div>
    </div>
  );
}
