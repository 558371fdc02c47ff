import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Host, useTrait } from "../host";
import { Memo } from "../Memo";
import { clamp } from "../numbers";
import { nodeAt, nodesOf } from "../rows/covered";
import { endOfPath, isOnPath, type Selection } from "../selection";
import { useSize } from "../size";
import type { TreeNode } from "../wire";
import { Card } from "./Card";
import { Edges, type Place } from "./Edges";
import { chainsOf, LEGIBLE, opening, visibleNodes } from "./layout";
import { useZoom } from "./zoom";

interface Props {
  host: Host;
  selection: Selection;
}

function measure(content: HTMLElement | null): Map<number, Place> {
  const cards = content?.querySelectorAll<HTMLElement>(".rx-card") ?? [];
  return new Map(
    [...cards].map(({ dataset, offsetLeft, offsetTop, offsetWidth, offsetHeight }) => [
      Number(dataset.node),
      {
        left: offsetLeft,
        right: offsetLeft + offsetWidth,
        top: offsetTop,
        bottom: offsetTop + offsetHeight,
      },
    ]),
  );
}

/** The browser lays the cards out, so text of any script fits; the edges are drawn to match. */
export function TreeView({ host, selection }: Props) {
  const { view, pinned, brushedCounts } = selection;
  const viewport = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const room = useSize(viewport);
  const extent = useSize(content);
  const collapsed = useTrait(host, "_collapsed");
  const chains = useMemo(() => chainsOf(view), [view]);
  const atFirst = useMemo(() => opening(view, chains, room.width), [chains, room.width]);
  const [places, setPlaces] = useState(new Map<number, Place>());
  const zoom = useZoom(room, extent, view.version, places.get(0));
  const [current, setCurrent] = useState(0);
  // It never shrinks again, so that folding or a new tree does not move the page under the pointer.
  const tallest = useRef(0);
  if (room.width > 0 && extent.width > 0) {
    const needed = extent.height * clamp(room.width / extent.width, LEGIBLE, 1) + 28;
    tallest.current = Math.max(tallest.current, Math.min(atFirst.tallest, Math.ceil(needed)));
  }
  const refocus = useRef<number | null>(null);
  // Folding a chain's test makes its card anew, which would drop the keyboard's focus.
  useLayoutEffect(() => {
    focus(refocus.current);
    refocus.current = null;
  }, [collapsed]);
  useLayoutEffect(
    () => setPlaces(measure(content.current)),
    [view, collapsed, atFirst, extent, brushedCounts],
  );

  const isOpen = (i: number) => {
    const { test, key } = nodeAt(view, i);
    return test !== null && !(collapsed[key] ?? !atFirst.open.has(i));
  };
  const visible = visibleNodes(view, isOpen);
  const tabStop = visible.includes(current) ? current : 0;
  const toggle = (i: number) =>
    host.set("_collapsed", { ...collapsed, [nodeAt(view, i).key]: isOpen(i) });
  const folded = visible.length < view.nodes.length;
  const expandAll = () => {
    host.set("_collapsed", Object.fromEntries(nodesOf(view).map(({ key }) => [key, false])));
    zoom.fit();
  };

  const cardOf = (i?: number | null) =>
    content.current?.querySelector<HTMLElement>(`[data-node="${i}"]`);
  // What is pinned is unfolded, and then brought into view once the cards have their places.
  const hasPinned = (node: TreeNode) => node.test?.conditions.includes(pinned?.condition ?? -1);
  const pinnedAt = endOfPath(selection, pinned) ?? nodesOf(view).findIndex(hasPinned);
  useLayoutEffect(() => {
    const above = nodesOf(view).filter(
      ({ end }, i) => i < pinnedAt && pinnedAt < end && !isOpen(i),
    );
    if (above.length === 0 || room.width === 0) return;
    host.set("_collapsed", {
      ...collapsed,
      ...Object.fromEntries(above.map((n) => [n.key, false])),
    });
  }, [pinned, room.width > 0]);
  const isPlaced = places.has(pinnedAt) && room.width > 0;
  useEffect(() => {
    const card = cardOf(pinnedAt);
    if (card && isPlaced) zoom.reveal(card);
  }, [pinned, isPlaced, room.height]);

  const focus = (i: number | null | undefined) => {
    const card = cardOf(i);
    if (!card) return;
    setCurrent(i ?? 0);
    card.focus({ preventScroll: true });
    zoom.reveal(card);
    requestAnimationFrame(() => card.scrollIntoView({ block: "nearest" }));
  };
  /** Goes round a test's conditions, which then light their rows as under the pointer. */
  const nextCondition = (node: number) => {
    const conditions = nodeAt(view, node).test?.conditions ?? [];
    const condition = conditions[conditions.indexOf(selection.hovered?.condition ?? -1) + 1];
    selection.hover({ node, condition });
  };
  const press = (event: KeyboardEvent, i: number) => {
    const { test, parent } = nodeAt(view, i);
    const fold = () => {
      refocus.current = i;
      toggle(i);
    };
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => focus(visible[visible.indexOf(i) + 1]),
      ArrowUp: () => focus(visible[visible.indexOf(i) - 1]),
      ArrowRight: () => (isOpen(i) ? focus(i + 1) : test && fold()),
      ArrowLeft: () => (isOpen(i) ? fold() : focus(parent)),
      Home: () => focus(0),
      End: () => focus(visible.at(-1)),
      Enter: () => selection.pin(selection.hovered?.node === i ? selection.hovered : { node: i }),
      " ": () => nextCondition(i),
    };
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]?.();
  };

  /** All that decides how a card or a subtree looks. Off the lit path, a hover changes none of it. */
  const inputsOf = (i: number) => [
    i,
    view,
    selection.rows,
    pinned,
    collapsed,
    atFirst,
    brushedCounts,
    i <= tabStop && tabStop < nodeAt(view, i).end && tabStop,
    zoom.transform,
    isOnPath(selection, i) && selection.active,
  ];
  const card = (i: number, level: number) => (
    <Memo
      inputs={inputsOf(i)}
      draw={() => (
        <Card
          selection={selection}
          index={i}
          level={level}
          open={isOpen(i)}
          below={isBelow(i)}
          mostLines={atFirst.mostLines}
          current={i === tabStop}
          brushed={brushedCounts?.[i]}
          toggle={() => toggle(i)}
          onKeyDown={(event) => press(event, i)}
        />
      )}
    />
  );
  const isBelow = (i: number) => {
    const { test, parent } = nodeAt(view, i);
    return test !== null && chains.has(parent ?? -1);
  };
  /** A chain's cells, in preorder: its tests in one column, their leaves in the other. */
  const links = (i: number, level: number): JSX.Element[] => {
    const cell = (node: number, kind: string, row: number, inner: JSX.Element) => (
      <div key={nodeAt(view, node).key} class={kind} style={{ gridRow: `${row}` }}>
        {inner}
      </div>
    );
    const under = nodeAt(view, i).children.flatMap((child) => {
      if (!isBelow(child)) return cell(child, "rx-aside", level, card(child, level + 1));
      if (chains.has(child) && isOpen(child)) return links(child, level + 1);
      return cell(child, "rx-rest", level + 1, subtree(child, level + 1));
    });
    return [cell(i, "rx-link-cell", level, card(i, level)), ...under];
  };
  /** Branches named for categories need more room than "yes" and "no". */
  const gapAfter = (i: number) => {
    const lengths = nodeAt(view, i).children.map((child) => nodeAt(view, child).branch.length);
    const longest = Math.max(0, ...lengths);
    return longest > 3 ? `${Math.min(46 + 10 * longest, 190)}px` : undefined;
  };
  const subtree = (i: number, level: number): JSX.Element =>
    chains.has(i) && isOpen(i) ? (
      <div key={nodeAt(view, i).key} class="rx-chain">
        {links(i, level)}
      </div>
    ) : (
      <div key={nodeAt(view, i).key} class="rx-subtree" style={{ gap: gapAfter(i) }}>
        {card(i, level)}
        {isOpen(i) && (
          <div class="rx-children">
            {nodeAt(view, i).children.map((child) => (
              <Memo
                key={nodeAt(view, child).key}
                inputs={inputsOf(child)}
                draw={() => subtree(child, level + 1)}
              />
            ))}
          </div>
        )}
      </div>
    );

  return (
    <div class="rx-tree">
      <div
        class="rx-viewport"
        ref={viewport}
        style={{ minHeight: `${tallest.current}px` }}
        {...zoom.handlers}
      >
        <div class="rx-content" ref={content} style={{ transform: zoom.transform }}>
          <Edges selection={selection} places={places} />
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
        <button type="button" aria-label="Zoom out" onClick={() => zoom.by(0.8)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => zoom.by(1.25)}>
          +
        </button>
        <button type="button" onClick={zoom.fit}>
          Fit
        </button>
      </div>
    </div>
  );
}
