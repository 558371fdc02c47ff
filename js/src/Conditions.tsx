import { holds, type Linked, pointing } from "./scene";
import type { Group } from "./wire";

/** Where a condition is shown. */
export interface Place {
  linked: Linked;
  /** The part whose card or rule it is in. Null in the original theory, which covers no rows. */
  node: number | null;
  /** On a card, a condition lights only rows that reach the node; in a rule, all that meet it. */
  withinNode?: boolean;
  /** Whether to show if it holds for the row that is pointed at. */
  ticked: boolean;
}

interface ChipProps extends Place {
  condition: number;
  asLetter?: boolean;
  /** Pointing at a card's only condition is pointing at the card. */
  fillsCard?: boolean;
}

export function Chip(props: ChipProps) {
  const { linked, node, withinNode, ticked, condition, asLetter, fillsCard } = props;
  const { drawing, rows, target } = linked;
  const { text, letter } = drawing.conditions[condition] ?? {};
  const live = node !== null;
  const met =
    live && ticked && rows && target?.row !== undefined
      ? holds(rows, condition, target.row)
      : undefined;
  const shared = {
    "data-holds": met,
    "data-active": target?.condition === condition && (target.node ?? node) === node,
    ...(live &&
      !fillsCard &&
      pointing(linked, withinNode ? { node, condition } : { condition }, { node })),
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
export function Conditions({ group, ...place }: Place & { group: Group }) {
  const fillsCard = group.conditions.length === 1;
  return (
    <div class="rx-group">
      {group.quantifier && <span class="rx-quantifier">{group.quantifier}</span>}
      <div class="rx-conditions">
        {group.conditions.map((condition) => (
          <Chip key={condition} {...place} condition={condition} fillsCard={fillsCard} />
        ))}
      </div>
    </div>
  );
}
