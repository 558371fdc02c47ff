import { useState } from "preact/hooks";
import { ClassBar, ClassName } from "../classes";
import { counted, sum, whole } from "../numbers";
import { useRevealed } from "../reveal";
import { headOf, partAt } from "../rows/covered";
import { endOfPath, hoverHandlers, isOnPath, isSame, type Selection } from "../selection";

/** A head opens by itself while the list is shorter than this. */
const ROOMY = 40;

interface Item {
  /** The names from the top down to it: a head that several others use is listed under each. */
  path: string;
  section: number;
  level: number;
  open: boolean | undefined;
}

/** The heads that predict, each over those that it rests on. Definitions are left out. */
export function Heads({ selection }: { selection: Selection }) {
  const { view, pinned, brushedCounts } = selection;
  const scrolled = useRevealed(headOf(view, endOfPath(selection, pinned)), [pinned]);
  const { sections } = view;
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const [focused, setFocused] = useState("");
  const nodeOf = (section: number) => sections[section]?.node ?? 0;

  const items: Item[] = [];
  const list = (section: number, above: string, level: number) => {
    const path = `${above}\n${sections[section]?.name}`;
    const uses = sections[section]?.uses?.filter((used) => !sections[used]?.definition) ?? [];
    const open = uses.length ? (chosen[path] ?? items.length + uses.length < ROOMY) : undefined;
    items.push({ path, section, level, open });
    if (open) for (const used of uses) list(used, path, level + 1);
  };
  for (const section of sections.keys()) {
    if (partAt(view, nodeOf(section)).label !== null) list(section, "", 1);
  }
  const current = items.find(({ path }) => path === focused) ?? items[0];

  const row = (item: Item) => {
    const { path, section, level, open } = item;
    const node = nodeOf(section);
    const { name, label, counts } = partAt(view, node);
    const toggle = (to: boolean) => setChosen({ ...chosen, [path]: to });
    const onKeyDown = (event: KeyboardEvent) => {
      const here = event.currentTarget as HTMLElement;
      const action = {
        ArrowDown: () => (here.nextElementSibling as HTMLElement | null)?.focus(),
        ArrowUp: () => (here.previousElementSibling as HTMLElement | null)?.focus(),
        ArrowLeft: () => toggle(false),
        ArrowRight: () => toggle(true),
        Enter: () => selection.pin({ node }),
      }[event.key];
      if (!action) return;
      event.preventDefault();
      setFocused(path);
      action();
    };
    const rules = view.rules.filter((rule) => rule.section === section && rule.node !== node);
    return (
      <div
        key={path}
        class="rx-head-item"
        role="treeitem"
        tabIndex={item === current ? 0 : -1}
        aria-level={level}
        aria-expanded={open}
        aria-selected={isSame(pinned, { node })}
        data-node={node}
        data-lit={isOnPath(selection, node)}
        style={{ "--rx-level": level }}
        onClick={() => selection.pin({ node })}
        onKeyDown={onKeyDown}
        {...hoverHandlers(selection, { node })}
      >
        <i
          aria-hidden="true"
          onClick={(event) => {
            event.stopPropagation();
            toggle(!open);
          }}
        >
          {open !== undefined && (open ? "▾" : "▸")}
        </i>
        <span class="rx-head-name">
          <b>{name}</b>
          {label !== null && (
            <span>
              → <ClassName label={label} classes={view.classes} />
            </span>
          )}
          {rules.length > 0 && <span class="rx-muted">{counted(rules.length, "rule")}</span>}
        </span>
        {counts.length > 0 && (
          <>
            <span class="rx-muted">
              {brushedCounts && `${whole(brushedCounts[node] ?? 0)} of `}
              {counted(sum(counts), "row")}
            </span>
            <ClassBar counts={counts} />
          </>
        )}
      </div>
    );
  };
  return (
    <div class="rx-rules">
      <div class="rx-scroll" ref={scrolled} role="tree" aria-label="Heads">
        {items.map(row)}
      </div>
    </div>
  );
}
