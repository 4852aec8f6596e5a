"""The player's files. They are ES modules, joined here for pages that take only one script."""

import re
from pathlib import Path

FOLDER = Path(__file__).parent
STYLE = (FOLDER / "player.css").read_text(encoding="utf-8")
_IMPORT = re.compile(r'^import .* from "(.+)";\n', re.MULTILINE)


def script(entry: str | Path) -> str:
    """The module `entry` after all that it imports, without `import` and `export`."""
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        source = path.read_text(encoding="utf-8")
        for name in _IMPORT.findall(source):
            add((path.parent / name).resolve())
        sources[path] = re.sub(r"(?m)^export ", "", _IMPORT.sub("", source))

    add(FOLDER / entry)
    return "\n".join(sources.values())


def classic(entry: str | Path) -> str:
    """The module as a classic script, which a page opened from disk can load too."""
    return f"(() => {{\n{script(entry)}}})();"
