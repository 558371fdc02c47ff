import { holds, hoverHandlers, type Selection } from "./selection";

/** Where a condition is shown. */
export interface Place {
  selection: Selection;
  /** The part whose card or rule it is in. Null in the original theory, which covers no rows. */
  node: number | null;
  /** On a card, a condition lights only rows that reach the node; in a rule, all that meet it. */
  withinNode?: boolean;
  /** Whether to show if it holds for the hovered row. */
  ticked: boolean;
}

/** Whether a condition holds for the hovered row, if that is shown here. */
export function isMet({ selection: { rows, hovered }, node, ticked }: Place, condition: number) {
  const shown = node !== null && ticked && rows && hovered?.row !== undefined;
  return shown ? holds(rows, condition, hovered.row as number) : undefined;
}

/** What makes an element stand for a condition. `fillsCard` leaves the hover to the card. */
export function conditionProps(place: Place, condition: number, fillsCard = false) {
  const { selection, node, withinNode } = place;
  const { hovered } = selection;
  return {
    "data-holds": isMet(place, condition),
    "data-active": hovered?.condition === condition && (hovered.node ?? node) === node,
    ...(node !== null &&
      !fillsCard &&
      hoverHandlers(selection, withinNode ? { node, condition } : { condition }, { node })),
  };
}

interface LabelProps extends Place {
  condition: number;
  asLetter?: boolean;
  fillsCard?: boolean;
}

export function ConditionLabel({ condition, asLetter, fillsCard, ...place }: LabelProps) {
  const { text, letter } = place.selection.view.conditions[condition] ?? {};
  const shared = conditionProps(place, condition, fillsCard);
  const met = shared["data-holds"];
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
