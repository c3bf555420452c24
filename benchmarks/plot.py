"""Wrong verdicts against the gap, as grouped bars."""

from collections.abc import Mapping, Sequence

COLOURS = ("#1a7f37", "#cf222e", "#0969da", "#8250df")
FLOOR, HEIGHT, LEFT, GROUP, BAR = 270, 200, 50, 124, 26


def plot(gaps: Sequence[float], rates: Mapping[str, Sequence[float]]) -> str:
    top = max(10, *(rate for series in rates.values() for rate in series))
    shapes = ['<text x="20" y="24" font-size="15">Wrong or missed verdicts, in percent</text>']
    for index, (way, series) in enumerate(rates.items()):
        colour, legend = COLOURS[index], 50 + 18 * index
        shapes.append(f'<rect x="480" y="{legend - 10}" width="11" height="11" fill="{colour}"/>')
        shapes.append(f'<text x="497" y="{legend}">{way}</text>')
        for group, rate in enumerate(series):
            x, height = LEFT + group * GROUP + index * BAR, HEIGHT * rate / top + 1
            shapes.append(
                f'<rect x="{x}" y="{FLOOR - height:.1f}" width="{BAR - 3}" height="{height:.1f}" fill="{colour}"/>'
            )
            shapes.append(f'<text x="{x + 11}" y="{FLOOR - height - 4:.1f}" text-anchor="middle">{rate:.3g}</text>')
    for group, gap in enumerate(gaps):
        shapes.append(
            f'<text x="{LEFT + group * GROUP + 2 * BAR}" y="{FLOOR + 18}" text-anchor="middle">{gap} ms</text>'
        )
    shapes.append(f'<text x="350" y="{FLOOR + 40}" text-anchor="middle">the gap between two first contacts</text>')
    opening = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 320" font-family="sans-serif" font-size="12">'
    return "\n".join([opening, '<rect width="700" height="320" fill="#fff"/>', *shapes, "</svg>\n"])
