import { holds, type Linked, pointing } from "./scene";
import type { Group } from "./wire";

interface Props {
  linked: Linked;
  group: Group;
  /** The node whose card or rule this is part of. */
  node: number;
  /** On a card, a condition lights only rows that reach the node; in a rule, all that meet it. */
  withinNode: boolean;
  /** Whether to show which conditions hold for the row that is pointed at. */
  ticked: boolean;
}

export function Conditions({ linked, group, node, withinNode, ticked }: Props) {
  const { drawing, rows, target } = linked;
  // Pointing at a card's only condition is pointing at the card.
  const fillsCard = withinNode && group.conditions.length === 1;
  return (
    <div class="rx-group">
      {group.quantifier && <span class="rx-quantifier">{group.quantifier}</span>}
      <div class="rx-conditions">
        {group.conditions.map((condition) => {
          const met =
            ticked && rows && target?.row !== undefined
              ? holds(rows, condition, target.row)
              : undefined;
          const active = target?.condition === condition && (target.node ?? node) === node;
          return (
            <span
              key={condition}
              class="rx-condition"
              data-holds={met}
              data-active={active}
              {...(fillsCard
                ? {}
                : pointing(linked, withinNode ? { node, condition } : { condition }, { node }))}
            >
              <i aria-hidden="true">{met === undefined ? "•" : met ? "✓" : "✕"}</i>
              <span>{drawing.conditions[condition]?.text}</span>
            </span>
          );
        })}
      </div>
    </div>
  );
}
