import { useLayoutEffect, useRef } from "preact/hooks";

/** The height of a table's sticky heading, with a little room. */
const HEADING = 30;

/** For a list that scrolls: brings a part into view when `inputs` change, and moves nothing else. */
export function useRevealed(node: number | undefined, inputs: unknown[]) {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const item = list.current?.querySelector(`[data-node="${node}"]`)?.getBoundingClientRect();
    if (!list.current || !item) return;
    const { top, bottom } = list.current.getBoundingClientRect();
    list.current.scrollTop += Math.min(Math.max(item.bottom - bottom, 0), item.top - top - HEADING);
  }, [node, ...inputs]);
  return list;
}
