import { holds } from "./rows/covered";
import { hoverHandlers, isSame, type Selection } from "./selection";

/** Where a condition is shown. */
export interface Place {
  selection: Selection;
  /** The part whose card or rule it is in. Null in the original theory, which covers no rows. */
  node: number | null;
  /** On a card, a condition lights only rows that reach the node; in a rule, all that meet it. */
  withinNode?: boolean;
  /** Whether to show if it holds for the hovered or pinned row. */
  ticked: boolean;
}

/** Whether a condition holds for the hovered or pinned row, if that is shown here. */
export function isMet({ selection: { rows, active }, node, ticked }: Place, condition: number) {
  const shown = node !== null && ticked && rows && active?.row !== undefined;
  return shown ? holds(rows, condition, active.row as number) : undefined;
}

/** What makes an element stand for a condition. `fillsCard` leaves the pointer to the card. */
export function conditionProps(place: Place, condition: number, fillsCard = false) {
  const { selection, node, withinNode } = place;
  const { active, pinned } = selection;
  const target = withinNode && node !== null ? { node, condition } : { condition };
  const onClick = (event: Event) => {
    event.stopPropagation();
    selection.pin(target);
  };
  return {
    "data-holds": isMet(place, condition),
    "data-active": active?.condition === condition && (active.node ?? node) === node,
    "data-pinned": isSame(pinned, target),
    ...(node !== null && !fillsCard && { onClick, ...hoverHandlers(selection, target, { node }) }),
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
