"""What all pictures share: colours, and saving without a screen."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from swarmsmith.storage.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_FORMATS = (".svg", ".png", ".pdf")
INK, FAINT = "#1f2328", "#8c959f"
# Okabe and Ito's palette, which stays distinct with colour blindness.
_STATE_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#7a5195")


def state_colour(state: int) -> str:
    return _STATE_COLOURS[state % len(_STATE_COLOURS)]


def render(figure: "Figure", suffix: str, resolution: float = 160) -> bytes:
    """The same bytes for the same figure."""
    import matplotlib

    kind = suffix.lower().removeprefix(".")
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    dots_per_inch = min(resolution, 16_000 / max(figure.get_size_inches()))
    buffer = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "swarmsmith", "svg.fonttype": "none", "pdf.fonttype": 42}):
        figure.savefig(buffer, format=kind, dpi=dots_per_inch, metadata=undated, facecolor="white")
    return buffer.getvalue()


def svg_element(figure: "Figure") -> str:
    """Without the XML declaration, for use inside a page."""
    text = render(figure, ".svg").decode()
    return text[text.index("<svg") :]


def save_figure(figure: "Figure", path: Path, resolution: float = 160) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(render(figure, path.suffix, resolution))
