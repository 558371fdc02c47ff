import { ConditionLabel, type Place } from "../Conditions";
import { ClassBar, ClassName, colourOf } from "../classes";
import { counted, sum, whole } from "../numbers";
import { PointsTable } from "../PointsTable";
import { nodeAt, nodesOf } from "../rows/covered";
import { hoverHandlers, isOnPath, isSame, type Selection } from "../selection";
import type { Test } from "../wire";
import { linesOf } from "./layout";

interface Props {
  selection: Selection;
  index: number;
  level: number;
  open: boolean;
  /** Whether its parent is above it, as in a chain, and not to its left. */
  below: boolean;
  mostLines: number;
  /** Whether Tab stops here: it does at one card of the tree. */
  current: boolean;
  /** How many brushed rows come here, if there is a brush. */
  brushed: number | undefined;
  toggle(): void;
  onKeyDown(event: KeyboardEvent): void;
}

function OpenTest({ test, place }: { test: Test; place: Place }) {
  if (test.lines.length > 0) return <PointsTable test={test} place={place} />;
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

export function Card(props: Props) {
  const { selection, index, level, open, below, current, brushed, toggle, onKeyDown } = props;
  const { view } = selection;
  const node = nodeAt(view, index);
  const total = sum(node.counts);
  const wrong = total - (node.agree ?? total);
  const lit = isOnPath(selection, index);
  const siblings = node.parent === null ? [index] : nodeAt(view, node.parent).children;
  const testsBelow = () =>
    nodesOf(view)
      .slice(index, node.end)
      .filter((n) => n.test).length;
  return (
    <div
      class="rx-card"
      role="treeitem"
      tabIndex={current ? 0 : -1}
      aria-level={level}
      aria-setsize={siblings.length}
      aria-posinset={siblings.indexOf(index) + 1}
      aria-expanded={node.test ? open : undefined}
      aria-selected={isSame(selection.pinned, { node: index })}
      data-node={index}
      data-lit={lit}
      data-faded={brushed === 0}
      data-below={below}
      style={
        node.test
          ? { "--rx-lines": linesOf(node.test, props.mostLines) }
          : { "--rx-leaf": colourOf(node.label) }
      }
      onClick={() => selection.pin({ node: index })}
      onKeyDown={onKeyDown}
      {...hoverHandlers(selection, { node: index })}
    >
      {node.branch && <span class="rx-branch">{node.branch}</span>}
      {!node.test && (
        <b>
          <ClassName label={node.label} classes={view.classes} />
        </b>
      )}
      {node.test && open && (
        <OpenTest
          test={node.test}
          place={{ selection, node: index, withinNode: true, ticked: lit }}
        />
      )}
      {node.test && !open && (
        <>
          <b>{counted(testsBelow(), "more test")}</b>
          <ClassBar counts={node.counts} />
        </>
      )}
      <small class="rx-line">
        <span>
          {brushed !== undefined && <b>{whole(brushed)} of </b>}
          {counted(total, "row")}
        </span>
        {wrong > 0 && (
          <span
            title={`On these, the ${view.reference === "model" ? "model's answer" : "true label"} is another class`}
          >
            {whole(wrong)} {wrong === 1 ? "differs" : "differ"}
          </span>
        )}
      </small>
      {node.test && (
        // The arrow keys do this from the keyboard, so it is hidden from assistive technology.
        <span
          class="rx-toggle"
          aria-hidden="true"
          title={open ? "Collapse" : "Expand"}
          onClick={(event) => {
            event.stopPropagation();
            toggle();
          }}
        >
          {open ? "−" : "+"}
        </span>
      )}
    </div>
  );
}
