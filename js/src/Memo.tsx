import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

/** Draws again only when `inputs` change, so that a hover costs what it lights and no more. */
export function Memo({ inputs, draw }: { inputs: unknown[]; draw(): JSX.Element }) {
  return useMemo(draw, inputs);
}
