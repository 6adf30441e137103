"""A bar chart of speed-ups, as SVG."""

from html import escape

COLOURS = ("#1f6fb2", "#e08a1e", "#3d9a5b")
LEFT, UNIT, BAR, GAP = 190, 62, 13, 12


def speedup_chart(speedups: dict[str, dict[str, float]]) -> str:
    """`speedups` is by core, then by model."""
    models = list(next(iter(speedups.values())))
    group = BAR * len(speedups) + GAP
    height = 60 + group * len(models) + 16
    width = LEFT + round(UNIT * max(max(row.values()) for row in speedups.values())) + 60
    parts = [f'<rect width="{width}" height="{height}" fill="white"/>']

    def text(x: float, y: float, words: str, anchor: str = "start") -> None:
        parts.append(f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>')

    def bar(x: float, y: float, length: float, colour: str) -> None:
        size = f'width="{length:.0f}" height="{BAR - 2}"'
        parts.append(f'<rect x="{x:.0f}" y="{y:.0f}" {size} fill="{colour}"/>')

    text(LEFT, 18, "Speed against TFLite Micro with CMSIS-NN, in modelled cycles")
    for number, (core, row) in enumerate(speedups.items()):
        bar(LEFT + 130 * number, 30, BAR, COLOURS[number])
        text(LEFT + 130 * number + 18, 40, core)
        for index, model in enumerate(models):
            y = 60 + group * index + BAR * number
            bar(LEFT, y, UNIT * row[model], COLOURS[number])
            text(LEFT + UNIT * row[model] + 5, y + 10, f"{row[model]:.1f}x")
    for index, model in enumerate(models):
        text(LEFT - 8, 60 + group * index + group / 2 - 2, model, "end")
    parts.append(f'<path d="M{LEFT + UNIT} 54V{height - 22}" stroke="black" stroke-dasharray="3"/>')
    text(LEFT + UNIT, height - 8, "baseline", "middle")
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="12">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])
