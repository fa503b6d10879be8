"""LaTeX as MathML, which browsers draw and screen readers speak with no script."""

from html import escape

import nh3
from latex2mathml.converter import convert

_TAGS = (
    "math mrow mi mn mo ms mtext mspace mfrac msqrt mroot mstyle mpadded mphantom menclose msub msup msubsup"
    " munder mover munderover mmultiscripts mprescripts mtable mtr mtd"
)
_ATTRIBUTES = (
    "display displaystyle scriptlevel mathvariant mathsize stretchy fence separator form largeop accent"
    " accentunder movablelimits lspace rspace minsize maxsize linethickness width height depth columnalign"
    " columnspan rowspan notation"
)
_SHORT = 30
"""Maths does not wrap, so any that is longer than this gets a box that scrolls."""
# The converter passes \text{…} through as it is.
_CLEANER = nh3.Cleaner(tags=set(_TAGS.split()), attributes={"*": set(_ATTRIBUTES.split())})


def mathml(latex: str, is_display: bool) -> str:
    """What cannot be converted is shown as it was typed."""
    known = latex.replace("{aligned}", "{split}")
    try:
        html = _CLEANER.clean(convert(known, display="block" if is_display else "inline"))
    except Exception:  # The converter's errors have no common base.
        return f'<code dir="ltr">{escape(latex)}</code>'
    if is_display or len(latex) > _SHORT:
        return f'<span class="sy-maths" dir="ltr" tabindex="0">{html}</span>'
    return html
