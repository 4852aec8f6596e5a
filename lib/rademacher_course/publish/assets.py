"""The scripts and styles that the slides load, and the site with them."""

from pathlib import Path

from rademacher.figures import player

from .markup import CODE_STYLE

_SHARED = Path(__file__).with_name("static")
SLIDES = Path(__file__).with_name("slides") / "static"


def static_files() -> dict[str, bytes]:
    """MathJax, reveal.js and the slides' own files, by their path in the folder that is served."""
    own = (SLIDES / "deck.css").read_text(encoding="utf-8")
    style = [player.STYLE, *CODE_STYLE.get_token_style_defs(".highlight"), own]
    deck = {"deck.css": "\n".join(style), "deck.js": player.classic(SLIDES / "deck.js")}
    return contents(_SHARED) | {name: text.encode() for name, text in deck.items()}


def contents(folder: Path) -> dict[str, bytes]:
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}
