"""Draws run times as bars on a logarithmic scale."""
import math

from tools import Run

COLOURS = {"hypersafe": "#0b57d0", "Rumur": "#8a8a8a", "SPIN": "#c9c9c9"}
LEFT, PER_DECADE, BAR = 80, 125, 15


def x_of(seconds: float) -> float:
    return LEFT + PER_DECADE * (math.log10(max(seconds, 0.0011)) + 3)


def bars(times: dict[str, dict[str, Run]]) -> str:
    group = BAR * len(COLOURS) + 12
    height = group * len(times) + 30
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="800" height="{height}" font-family="sans-serif" '
             'font-size="12"><rect width="100%" height="100%" fill="white"/>']
    for seconds in (0.001, 0.01, 0.1, 1, 10, 100):
        parts.append(f'<path d="M{x_of(seconds):.0f} 0V{height - 22}" stroke="#e4e4e4"/>'
                     f'<text x="{x_of(seconds):.0f}" y="{height - 8}" text-anchor="middle">{seconds:g} s</text>')
    for row, (family, runs) in enumerate(times.items()):
        parts.append(f'<text x="{LEFT - 12}" y="{row * group + 32}" text-anchor="end" font-size="14">{family}</text>')
        for place, (tool, colour) in enumerate(COLOURS.items()):
            y, end = row * group + place * BAR + 5, x_of(runs[tool].seconds)
            parts.append(f'<rect x="{LEFT}" y="{y}" width="{end - LEFT:.0f}" height="{BAR - 2}" fill="{colour}"/>'
                         f'<text x="{end + 5:.0f}" y="{y + 11}">{tool} {runs[tool].time()}</text>')
    return "\n".join([*parts, "</svg>\n"])
