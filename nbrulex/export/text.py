"""A tree as lines of text."""

from nbrulex.logic.layout import Layout, band_text, layout_of
from nbrulex.logic.tree import Tree
from nbrulex.logic.wording import REASONS, plural, reliance_warning
from nbrulex.table.cells import name_text, value_text
from nbrulex.table.schema import Schema


def left_out_text(schema: Schema) -> list[str]:
    columns = [f"{name_text(c.name)} ({c.left_out})" for c in schema.columns if c.left_out]
    lines = [f"Left out: {', '.join(columns)}", reliance_warning(schema)]
    return list(filter(None, lines)) if columns else []


def tree_text(tree: Tree, schema: Schema) -> str:
    lines = []
    pending = [(0, "", "")]
    while pending:
        i, lead, indent = pending.pop()
        node = tree.nodes[i]
        if node.test is None:
            why = f"; {REASONS[node.reason]}" if i == 0 and node.reason else ""
            rows = plural(sum(node.counts), "row")
            lines.append(f"{lead}→ {value_text(tree.labels[node.label])}  ({rows}{why})")
            continue
        first, *rest = _test_lines(layout_of(node.test, schema))
        lines += [lead + first, *(f"{indent}│   {line}" for line in rest)]
        for child in reversed(node.children):
            name, _ = tree.branch_to(child)
            fork, rail = ("└─", "  ") if child == node.children[-1] else ("├─", "│ ")
            pending.append((child, f"{indent}{fork} {name}: ", f"{indent}{rail} "))
    return "\n".join(lines + left_out_text(schema))


def _test_lines(layout: Layout) -> list[str]:
    widest = max((len(line.name) for line in layout.lines), default=0)
    return [
        *filter(None, [layout.heading]),
        *(clause.text for clause in layout.clauses),
        *(
            f"{line.name:{widest}}   {'    '.join(map(band_text, line.bands))}"
            for line in layout.lines
        ),
    ]
