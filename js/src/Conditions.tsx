import { holds, hoverHandlers, type Selection } from "./selection";
import type { Test } from "./wire";

/** Where a condition is shown. */
export interface Place {
  selection: Selection;
  /** The part whose card or rule it is in. Null in the original theory, which covers no rows. */
  node: number | null;
  /** On a card, a condition lights only rows that reach the node; in a rule, all that meet it. */
  withinNode?: boolean;
  /** Whether to show if it holds for the row that is lastHover at. */
  ticked: boolean;
}

interface LabelProps extends Place {
  condition: number;
  asLetter?: boolean;
  /** Pointing at a card's only condition is hoverHandlers at the card. */
  fillsCard?: boolean;
}

export function ConditionLabel(props: LabelProps) {
  const { selection, node, withinNode, ticked, condition, asLetter, fillsCard } = props;
  const { view, rows, hovered } = selection;
  const { text, letter } = view.conditions[condition] ?? {};
  const live = node !== null;
  const met =
    live && ticked && rows && hovered?.row !== undefined
      ? holds(rows, condition, hovered.row)
      : undefined;
  const shared = {
    "data-holds": met,
    "data-active": hovered?.condition === condition && (hovered.node ?? node) === node,
    ...(live &&
      !fillsCard &&
      hoverHandlers(selection, withinNode ? { node, condition } : { condition }, { node })),
  };
  return asLetter ? (
    <span class="rx-letter" role="img" aria-label={text} title={text} {...shared}>
      {letter}
    </span>
  ) : (
    <span class="rx-condition" {...shared}>
      <i aria-hidden="true">{met === undefined ? "•" : met ? "✓" : "✕"}</i>
      <span>{text}</span>
    </span>
  );
}

/** The test on a tree's card. */
export function Conditions({ test, ...place }: Place & { test: Test }) {
  const fillsCard = test.conditions.length === 1;
  return (
    <div class="rx-group">
      {test.heading && <span class="rx-quantifier">{test.heading}</span>}
      <div class="rx-conditions">
        {test.conditions.map((condition) => (
          <ConditionLabel key={condition} {...place} condition={condition} fillsCard={fillsCard} />
        ))}
      </div>
    </div>
  );
}
