import { ClassBar, ClassName } from "./classes";
import { counted, percent, sum, whole } from "./numbers";
import { endOfPath, type Linked, nodeAt } from "./scene";

/** The facts of the node under the pointer, or else the pinned one, or else the whole tree. */
export function Panel({ linked }: { linked: Linked }) {
  const { drawing, pinned } = linked;
  const shown = endOfPath(linked) ?? pinned ?? 0;
  const node = nodeAt(drawing, shown);
  const total = sum(node.counts);
  const kind = node.test ? "Test" : "Leaf";
  const title =
    shown === pinned ? `Pinned ${kind.toLowerCase()}` : shown === 0 ? "Whole tree" : kind;
  return (
    <div class="rx-panel">
      <div class="rx-line">
        <b>{title}</b>
        {pinned !== null && (
          <button type="button" class="rx-link" onClick={() => linked.pin(null)}>
            Unpin
          </button>
        )}
      </div>
      <div class="rx-line">
        <span>
          {whole(total)} of {whole(sum(nodeAt(drawing, 0).counts))} {drawing.source}
        </span>
        {node.agree !== null && (
          <span>
            fidelity <b>{percent(node.agree, total)}</b>
          </span>
        )}
      </div>
      <ClassBar counts={node.counts} />
      <div class="rx-legend">
        <span class="rx-muted">{node.agree === null ? "Tree" : "Model"} says</span>
        {total === 0 && "–"}
        {node.counts.map(
          (n, label) =>
            n > 0 && (
              <span key={label}>
                <ClassName label={label} classes={drawing.classes} /> <b>{whole(n)}</b>
              </span>
            ),
        )}
      </div>
      <p class="rx-muted">
        This node saw {counted(node.trainingRows, "training row")} and{" "}
        {counted(node.queries, "query", "queries")}.
      </p>
      {node.reason && <p>Why a leaf: {node.reason}</p>}
      {pinned === null && !linked.target && !node.reason && (
        <p class="rx-muted">Click a node or a rule to pin it.</p>
      )}
    </div>
  );
}
