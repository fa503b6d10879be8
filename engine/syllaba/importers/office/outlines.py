"""The area that a drawn shape fills, as polygons. Points are complex numbers, which a product turns."""

import re
from cmath import rect
from math import comb, pi, radians

from syllaba.importers.office.package import Node, at, is_on, number
from syllaba.importers.office.pictures import DEGREE

Polygon = list[complex]

_LINE = re.compile(r"line(Inv)?|\w+Connector\d")
_ARROWS = {"rightArrow": 1, "downArrow": 1j, "leftArrow": -1, "upArrow": -1j}
_CIRCLE = [rect(1, pi * step / 32) for step in range(65)]
_SQUARE = [1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j, 1 + 1j]
_RINGS = {"donut": (_CIRCLE, 0.25), "frame": (_SQUARE, 0.125)}
_STEPS = 12


def stretched(point: complex, by: complex) -> complex:
    return complex(point.real * by.real, point.imag * by.imag)


def is_line(look: Node) -> bool:
    return bool(_LINE.fullmatch(at(look, "a:prstGeom").get("prst", "")))


def turned(points: Polygon, transform: Node, middle: complex) -> Polygon:
    """By an `a:xfrm`, which mirrors first."""
    flip = complex(*(-1 if is_on(transform.get(name)) else 1 for name in ("flipH", "flipV")))
    turn = rect(1, radians(number(transform.get("rot")) / DEGREE))
    return [middle + stretched(each - middle, flip) * turn for each in points]


def box(half: complex) -> Polygon:
    return [stretched(each, half) for each in _SQUARE]


def outlines(look: Node, half: complex) -> list[Polygon]:
    """Around the shape's middle. An outline that is not known here is its whole box, which hides no less."""
    preset, side = at(look, "a:prstGeom"), 2 * min(half.real, half.imag)
    name = preset.get("prst", "")
    shares = [number(each.get("fmla", "").removeprefix("val ")) / 100_000 for each in preset.iter("a:gd")]
    if is_line(look):
        return [[-half, half]]
    if name == "ellipse":
        return [[stretched(each, half) for each in _CIRCLE]]
    if name in _RINGS:
        ring, usual = _RINGS[name]
        hole = half - (1 + 1j) * side * min([*shares, usual][0], 0.5)
        return [[stretched(each, size) for size in (half, hole) for each in ring]]
    if way := _ARROWS.get(name):
        long, wide = (half.imag, half.real) if way.imag else (half.real, half.imag)
        shaft, head = shares if len(shares) == 2 else (0.5, 0.5)
        neck = max(-long, long - head * side)
        edge = [complex(-long, wide * shaft), complex(neck, wide * shaft), complex(neck, wide)]
        return [[each * way for each in (*edge, long, *(each.conjugate() for each in reversed(edge)))]]
    return _free_form(look, half) or [box(half)]


def _free_form(look: Node, half: complex) -> list[Polygon]:
    """None if it has arcs or formulas."""
    found: list[Polygon] = []
    for path in at(look, "a:custGeom", "a:pathLst"):
        width, height = number(path.get("w")), number(path.get("h"))
        scale = complex(2 * half.real / width if width else 1, 2 * half.imag / height if height else 1)
        for step in path:
            written = [(each.get("x"), each.get("y")) for each in step]
            if step.tag == "a:arcTo" or any(number(n) != number(n, 1) for each in written for n in each):
                return []
            points = [stretched(complex(*map(number, each)), scale) - half for each in written]
            if step.tag == "a:moveTo" or not found:
                found.append(points)
            else:
                found[-1] += _curve([*found[-1][-1:], *points]) if len(points) > 1 else points
    return [each for each in found if len(each) > 1]


def _curve(controls: Polygon) -> Polygon:
    degree = len(controls := controls[:4]) - 1
    return [
        sum(comb(degree, n) * t**n * (1 - t) ** (degree - n) * each for n, each in enumerate(controls))
        for t in (step / _STEPS for step in range(1, _STEPS + 1))
    ]
