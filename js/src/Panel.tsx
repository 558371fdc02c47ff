import { ClassBar, ClassName } from "./classes";
import { counted, percent, sum, whole } from "./numbers";
import { partAt, sizeOf } from "./rows/covered";
import { endOfPath, isSame, type Selection } from "./selection";
import type { Part, TreeNode } from "./wire";

/** The facts of the part under the pointer, or else the pinned one, or else the whole. */
export function Panel({ selection }: { selection: Selection }) {
  const { view, pinned, hovered, active } = selection;
  const lit = hovered ? selection.inHovered : selection.inPinned;
  const shown = endOfPath(selection, active) ?? 0;
  const node: Part & Partial<Pick<TreeNode, "queries" | "reason">> = partAt(view, shown);
  const total = sum(node.counts);
  const all = sum(partAt(view, 0).counts);
  const origin = [
    node.trainingRows !== null && counted(node.trainingRows, "training row"),
    node.queries !== undefined &&
      view.reference === "model" &&
      counted(node.queries, "query", "queries"),
  ].filter(Boolean);
  const condition = view.conditions[active?.condition ?? -1];
  return (
    <div class="rx-panel">
      <div class="rx-line">
        <b class="rx-part">
          {pinned && isSame(pinned, active ?? {}) && "Pinned: "}
          {active?.row !== undefined && "A row in "}
          {node.name}
        </b>
        {pinned !== null && (
          <button type="button" class="rx-link" onClick={() => selection.pin(null)}>
            Unpin
          </button>
        )}
      </div>
      {node.counts.length > 0 && (
        <>
          <div class="rx-line">
            <span>{all > 0 ? `${whole(total)} of ${whole(all)} rows` : counted(total, "row")}</span>
            {node.agree !== null && (
              <span>
                {view.reference === "model" ? "fidelity" : "accuracy"}{" "}
                <b>{percent(node.agree, total)}</b>
              </span>
            )}
          </div>
          <ClassBar counts={node.counts} />
        </>
      )}
      {total > 0 && (
        <div class="rx-legend">
          {node.counts.map(
            (n, label) =>
              n > 0 && (
                <span key={label}>
                  <ClassName label={label} classes={view.classes} />{" "}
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
      {active?.brush && lit && (
        <p>
          The box on the map holds <b>{whole(sizeOf(lit))}</b> of them.
        </p>
      )}
      {origin.length > 0 && <small>From {origin.join(" and ")}.</small>}
      {node.reason && (
        <small>
          <b>Why a leaf?</b> {node.reason}
        </small>
      )}
      {pinned === null && !hovered && !node.reason && (
        <small>
          Click a {view.kind === "tree" ? "node" : "head"}, rule, condition or row to pin it.
        </small>
      )}
    </div>
  );
}
