import { ClassBar, ClassName } from "./classes";
import { counted, percent, sum, whole } from "./numbers";
import { endOfPath, type Linked, type Mask, nodeAt, sizeOf } from "./scene";

/** The facts of the node under the pointer, or else the pinned one, or else the whole tree. */
export function Panel({ linked, lit }: { linked: Linked; lit: Mask | null }) {
  const { drawing, pinned, target } = linked;
  const shown = endOfPath(linked) ?? (target ? null : pinned) ?? 0;
  const node = nodeAt(drawing, shown);
  const total = sum(node.counts);
  const kind = node.test ? "Test" : "Leaf";
  const title =
    shown === pinned ? `Pinned ${kind.toLowerCase()}` : shown === 0 ? "Whole tree" : kind;
  const condition = drawing.conditions[target?.condition ?? -1];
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
          {whole(total)} of {whole(sum(nodeAt(drawing, 0).counts))} rows
        </span>
        {node.agree !== null && (
          <span>
            fidelity <b>{percent(node.agree, total)}</b>
          </span>
        )}
      </div>
      <ClassBar counts={node.counts} />
      {total > 0 && (
        <div class="rx-legend">
          {node.counts.map(
            (n, label) =>
              n > 0 && (
                <span key={label}>
                  <ClassName label={label} classes={drawing.classes} />{" "}
                  <span class="rx-muted">({whole(n)})</span>
                </span>
              ),
          )}
        </div>
      )}
      {condition && lit && (
        <p>
          {condition.text} holds for <b>{whole(sizeOf(lit))}</b> of them.
        </p>
      )}
      <small>
        From {counted(node.trainingRows, "training row")} and{" "}
        {counted(node.queries, "query", "queries")}.
      </small>
      {node.reason && (
        <small>
          <b>Why a leaf?</b> {node.reason}
        </small>
      )}
      {pinned === null && !target && !node.reason && (
        <small>Click a node or a rule to pin it.</small>
      )}
    </div>
  );
}
