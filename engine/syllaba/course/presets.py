"""The colours of the theme's presets, and which of them the player puts on which."""

from typing import Any, Literal

Mode = Literal["light", "dark"]

_TOKENS = "background surface text muted accent on_accent border success warning danger"
_PALETTES = {
    "clear": {
        "light": "#ffffff #f5f7fa #172033 #535f75 #2154d4 #ffffff #dbe1ea #14733f #8f5400 #bf2630",
        "dark": "#0f141d #181f2c #e9edf5 #a3aec2 #8db2ff #0b1530 #2e394c #66d497 #f2bd61 #ff9595",
    },
    "warm": {
        "light": "#fffcf7 #f8f1e6 #2e241d #6a5b4e #a6431c #ffffff #e5d9c7 #3a6b2a #855600 #b02239",
        "dark": "#1b1613 #26201b #f3eadf #bcad9c #f2a578 #2b1407 #42382f #9fd184 #ecc468 #ff9aa2",
    },
    "bold": {
        "light": "#ffffff #f5f3fb #14101f #565069 #5a1fd1 #ffffff #d9d4e8 #0a7048 #8a5200 #c2183f",
        "dark": "#0c0a14 #181425 #f6f4fc #b0a9c6 #d2f55a #151a02 #363050 #5fe0ac #ffc861 #ff8fa6",
    },
}

TEXT_PAIRS = (
    *(
        (text, behind)
        for text in ("text", "muted", "accent", "success", "warning", "danger")
        for behind in ("background", "surface")
    ),
    ("on_accent", "accent"),
)
"""Each colour of text that the player uses, with the colour behind it."""


def colours(theme: dict[str, Any] | None, mode: Mode) -> dict[str, str]:
    """Every colour token of a valid theme, given as its JSON: the preset's, then the author's."""
    theme = theme or {}
    palette = _PALETTES[theme.get("preset", "clear")][mode]
    own = {token: colour for token, colour in (theme.get(mode) or {}).items() if colour}
    return dict(zip(_TOKENS.split(), palette.split(), strict=True)) | own
