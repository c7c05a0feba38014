"""Draws the docs' state diagram, which is Mermaid in their source, since the page loads no library."""

import re
from html import escape

LEFT, WIDTH, HEIGHT, PITCH = 190, 200, 38, 92
MIDDLE, RIGHT = LEFT + WIDTH // 2, LEFT + WIDTH
RAIL = 50
"""How far from the boxes an arrow runs when it passes them."""


def state_diagram(mermaid: str) -> str:
    """States stand in a column. An arrow that skips some runs down the right, and one that goes back up the left."""
    arrows: list[tuple[str, str, str]] = re.findall(r"(\w+) --> (\w+): (.*)", mermaid)
    states = list(dict.fromkeys([source for source, _, _ in arrows] + [target for _, target, _ in arrows]))
    height = {state: index * PITCH + HEIGHT // 2 + 1 for index, state in enumerate(states)}
    parts = []
    stepped: set[str] = set()
    for source, target, cause in arrows:
        start, end = height[source], height[target]
        if end - start == PITCH and source not in stepped:
            stepped.add(source)
            path, label = f"M{MIDDLE} {start + HEIGHT // 2}V{end - HEIGHT // 2}", (MIDDLE + 10, start + PITCH // 2)
            anchor = "start"
        elif end > start:
            path, label, anchor = f"M{RIGHT} {start}h{RAIL * 2}V{end}H{RIGHT}", (RIGHT + RAIL, start - 12), "middle"
        else:
            path, label, anchor = f"M{LEFT} {start}h-{RAIL}V{end}H{LEFT}", (LEFT - RAIL - 8, (start + end) // 2), "end"
        parts += [f'<path d="{path}" marker-end="url(#tip)"/>', _text(cause, *label, anchor)]
    for state, y in height.items():
        box = f'<rect x="{LEFT}" y="{y - HEIGHT // 2}" width="{WIDTH}" height="{HEIGHT}" rx="8"/>'
        parts.append(f"<g>{box}{_text(state, MIDDLE, y, 'middle')}</g>")
    told = escape("; ".join(f"{source} → {target}: {cause}" for source, target, cause in arrows))
    frame = f"0 -6 {RIGHT + RAIL * 2 + 10} {max(height.values()) + HEIGHT}"
    tip = '<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">'
    tip += '<polygon points="0,0 8,4 0,8"/></marker>'
    return f'<svg class="diagram" viewBox="{frame}" role="img" aria-label="{told}">{tip}{"".join(parts)}</svg>'


def _text(words: str, x: int, y: int, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
