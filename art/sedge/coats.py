"""The colours of each skin."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Coat:
    fur: str
    deep: str  # the fur along the back and crown
    cream: str
    sock: str
    ear: str
    shadow: str  # multiplies
    ink: str
    scarf: str
    stripe: str
    leaf: str
    leaf_tip: str


COATS = {
    "ember": Coat(
        "#f8892f", "#e65a25", "#fff5e0", "#5c3440", "#f7a08e", "#e0a8a8", "#4a1f28",
        "#1fa8a6", "#fdf0c4", "#3f9a3c", "#c4e455",
    ),
    "frost": Coat(
        "#d9e6f7", "#a9bfe8", "#ffffff", "#6474b0", "#f9b4c4", "#b4b4e2", "#2f3059",
        "#e8434f", "#fff1dc", "#2f9a80", "#a8ecb0",
    ),
    "dusk": Coat(
        "#7d70ad", "#574b8a", "#f4ebf4", "#332a52", "#ee9ab4", "#b4a2d2", "#201833",
        "#ffbe2e", "#e8622c", "#4c9c3c", "#d8e860",
    ),
}  # fmt: skip
