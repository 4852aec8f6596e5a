"""Join chapters' pages into one for printing, with contents first and all answers last."""

from collections.abc import Mapping, Sequence
from html import escape
from operator import itemgetter
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from ...model import Course
from ..markup import parse
from .pages import filled

_STILLS = (
    "<p><em>The figures are printed at their starting values. Where the text asks you to move "
    "one, use the course's site or the chapter's notebook.</em></p>"
)


def book(course: Course, bodies: Mapping[str, str]) -> str:
    """One page from the bodies of chapters' pages, by name. A single one needs no contents."""
    parts, answers, contents = [], "", {}
    for number, (stem, body) in enumerate(bodies.items()):
        page = parse(body)
        if page.select(".still"):
            page.select("h1")[0].insert_after(parse(_STILLS))
        for unprinted in page.select(".launch, details.listing, template"):
            unprinted.extract()
        for image in page.select("img"):
            image["loading"] = "eager"
        _relink(page, stem, list(bodies))
        contents[f"chapter{number}"] = name = escape(page.select("h1")[0].get_text())
        if moved := _take_answers(page, number):
            answers += f"<h2>{name}</h2>{moved}"
        parts.append(f'<article id="chapter{number}">{page}</article>')
    if answers:
        contents["answers"] = "Answers, hints and solutions"
        parts.append(f'<article id="answers"><h1>{contents["answers"]}</h1>{answers}</article>')
    title = escape(course.title) if len(bodies) > 1 else contents["chapter0"]
    if len(bodies) > 1:
        rows = "".join(f'<a href="#{to}" data-page>{name}</a>' for to, name in contents.items())
        cover = f"<h1>{title}</h1><p>{escape(course.instructor)}</p>"
        parts.insert(0, f"<nav>{cover}<h2>Contents</h2>{rows}</nav>")
    joined = parse("".join(parts))
    for fold in joined.select("details"):
        fold["open"] = ""
    return filled("book.html", title=title, body=joined)


def _relink(page: BeautifulSoup, stem: str, stems: Sequence[str]) -> None:
    """Make ids unique in the book, and point links at them."""

    def place(stem: str, anchor: str) -> str:
        return f"chapter{stems.index(stem)}{anchor and '-'}{anchor}"

    for each in page.select("[id]:not(svg *)"):
        each["id"] = place(stem, str(each["id"]))
    for link in page.select("a[href]"):
        target = urlsplit(str(link["href"]))
        other = unquote(target.path).removesuffix(".html") or stem
        if other in stems and not target.scheme:
            link["href"] = f"#{place(other, unquote(target.fragment))}"
        elif not target.scheme:
            link.unwrap()


def _take_answers(page: BeautifulSoup, chapter: int) -> str:
    """Take out feedback, hints, solutions and worked answers, and leave links to them."""
    moved: dict[str, list[tuple[bool, str]]] = {}
    for i, cell in enumerate(
        page.select(".predict:has(summary), .hint, .solution, .stub:has(.worked)")
    ):
        kind, anchor = cell.get_attribute_list("class")[0], f"answer{chapter}-{i}"
        word = kind if kind in ("hint", "solution") else "answer"
        link = page.new_tag("a", href=f"#{anchor}", attrs={"class": "onward", "data-page": ""})
        link.string = f"{word.title()}: page "
        if kind == "predict":
            link.string = f"{cell['data-label']} is answered on page "
            options = cell.select("details:has(> summary)")
            content = "".join(map(str, options))
            for option in options:
                option.replace_with(option.select("summary")[0])
            cell.append(link)
        else:
            answer = cell.select_one(".worked") or cell
            for summary in answer.select("summary")[:1]:
                summary.clear()
            content = answer.decode_contents()
            answer.replace_with(link)
        html = f'<p class="answered" id="{anchor}">{cell["data-label"]}: {word}</p>{content}'
        moved.setdefault(str(cell["data-label"]), []).append((word != "hint", html))
    # On the page a drill's worked answer stands above its hint, and here it must not.
    return "".join(html for each in moved.values() for _, html in sorted(each, key=itemgetter(0)))
