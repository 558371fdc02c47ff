import { Memo } from "../Memo";
import { sum, whole } from "../numbers";
import { useRevealed } from "../reveal";
import { headOf, partAt } from "../rows/covered";
import { endOfPath, hoverHandlers, isOnPath, isSame, type Selection } from "../selection";
import type { Compared, Test } from "../wire";
import { Body } from "./Body";

/** The theory that the network started from, beside the rules that came out of it. */
export function Changes({ selection }: { selection: Selection }) {
  const { view, rows, active, pinned } = selection;
  const list = useRevealed(headOf(view, endOfPath(selection, pinned)), [pinned]);
  const changedRows = (node: number) => ({
    tabIndex: 0,
    "data-lit": isOnPath(selection, node),
    "data-pinned": isSame(pinned, { node }),
    onClick: () => selection.pin({ node }),
    onKeyDown: (event: KeyboardEvent) => event.key === "Enter" && selection.pin({ node }),
    ...hoverHandlers(selection, { node }),
  });
  const head = ({ name, node, changed, ruler, before, after, changes }: Compared) => {
    const side = (bodies: Test[][], at: number | null) =>
      bodies.length === 0 ? (
        <span class="rx-muted">no rule</span>
      ) : (
        bodies.map((body, i) => (
          <Body key={i} body={body} ruler={ruler} place={{ selection, node: at, ticked: true }} />
        ))
      );
    // A long sequence scrolls within its cell, so the keyboard must be able to reach each.
    const cell = { tabIndex: 0, ...(node !== null && hoverHandlers(selection, { node })) };
    return (
      <tbody class="rx-compared" data-node={node}>
        <tr class="rx-heading" {...(changed !== null && changedRows(changed))}>
          <td colSpan={2}>
            <b>{name}</b>{" "}
            {changed !== null && (
              <span class="rx-muted">
                gained or lost {whole(sum(partAt(view, changed).counts))} of the {view.source}
              </span>
            )}
          </td>
        </tr>
        <tr data-lit={node !== null && isOnPath(selection, node)}>
          <td {...cell}>{side(before, null)}</td>
          <td {...cell}>{side(after, node)}</td>
        </tr>
        {changes.length > 0 && (
          <tr>
            <td colSpan={2}>
              {changes.map(([kind, conditions], i) => (
                <p key={i} class="rx-change">
                  <b>{kind}</b> <span class="rx-muted">{conditions}</span>
                </p>
              ))}
            </td>
          </tr>
        )}
      </tbody>
    );
  };
  return (
    <div class="rx-rules">
      <div class="rx-scroll" ref={list}>
        <table class="rx-halves" aria-label="Changes">
          <thead>
            <tr>
              <th>Original theory</th>
              <th>After training</th>
            </tr>
          </thead>
          {view.comparison.map((compared) => {
            const touched =
              active && [compared.node, compared.changed].includes(active.node ?? compared.node);
            const inputs = [view, rows, pinned, touched && active];
            return <Memo key={compared.name} inputs={inputs} draw={() => head(compared)} />;
          })}
        </table>
      </div>
    </div>
  );
}
