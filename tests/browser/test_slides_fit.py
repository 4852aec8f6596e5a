"""Every slide of every chapter is whole on the screen, and large enough for the back row.

One chapter:  pytest tests/browser/test_slides_fit.py -k 07
With SLIDE_SHOTS=DIR, each finished slide is saved there as a picture.
"""

import json
import os
import re
from html import escape
from pathlib import Path

import pytest

from rademacher.figures import player, style
from rademacher_course.model import Chapter, Course
from rademacher_course.model.originals import chapters
from rademacher_course.publish.assets import SLIDES, static_files
from rademacher_course.publish.slides.deck import deck
from rademacher_course.publish.slides.outline import outline
from support.chapters import figures
from support.slides import lecture, text

pytestmark = pytest.mark.browser

SCREENS = [(1024, 768), (1920, 1080), (1280, 720)]
# In pixels, on a screen 1280 wide.
SMALLEST_TEXT = 24
SMALLEST_LABEL = 17
NARROWEST_PICTURE = SMALLEST_LABEL * style.WIDTH * 72 / style.RC["font.size"]

FETCH = """window.fetch = address => new Promise(resolve => {
    const name = address.split("/")[1];
    if (first[name]) resolve(new Response(new Uint8Array(first[name])));
    delete first[name];
});"""
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
FAULTS = r"""([smallestText, narrowestPicture]) => Reveal.getSlides().flatMap((slide, i) => {
    const faults = [], content = slide.querySelector(".content");
    const all = selector => [...content.querySelectorAll(selector)];
    const box = node => node.getBoundingClientRect();
    const pixel = innerWidth / 1280, scale = box(content).width / content.offsetWidth / pixel;
    const share = `${Math.round(75 * scale)}%`;

    const prose = [], walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const node = walker.currentNode, drawn = "mjx-container, .figures";
        if (node.data.trim() && !node.parentElement.closest(drawn)) prose.push(node);
    }
    const lines = prose.map(node => {
        const range = new Range();
        range.selectNode(node);
        return range;
    });
    const ink = [...lines, ...all("mjx-math, img, .picture, .sentence, button, input")]
        .map(box).filter(each => each.width);
    const floor = Math.min(innerHeight, box(document.querySelector(".slide-number")).top);
    if (!ink.length) faults.push("is empty");
    if (ink.some(b => b.left < 0 || b.top < 0 || b.right > innerWidth || b.bottom > floor + 1))
        faults.push("is cut off");

    for (const node of prose.filter(node => !node.parentElement.closest("pre, code, sub, sup"))) {
        const size = parseFloat(getComputedStyle(node.parentElement).fontSize) * scale;
        if (size < smallestText) faults.push(`holds too much, and shrinks to ${share}`);
        if (/\$\D|\\[a-zA-Z]{2}/.test(node.data)) faults.push("shows LaTeX that is not typeset");
    }
    if (all(".picture").some(picture => box(picture).width / pixel < narrowestPicture))
        faults.push(`shrinks its figure to ${share}: lower the figure, or cut words`);
    if (all("input[type=range]").some(each => each.offsetWidth < 100))
        faults.push("has a slider that is too short");
    if (slide.querySelector("mjx-merror, mjx-mtext[style*='red'], .failure"))
        faults.push("shows an error");
    return faults.map(fault => [i, fault]);
})"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides")
    live = {"live.js": player.classic(SLIDES / "live.js").encode()}
    for name, content in (static_files() | live).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(scope="module")
def page(browser):
    """One for all chapters, so that MathJax is compiled once."""
    return browser.new_page()


def faults(page, folder, path, made=()):
    """What is wrong on any screen. The figures `made` give their first frames, with no kernel."""
    first = {figure.name: list(figure.answer(request(figure))) for _, figure in made}

    def hosts(part):
        own = [figure for place, figure in made if place == part.written.id]
        about = [{"id": f.name, "about": f.description(), "state": f.state()} for f in own]
        return "".join(f'<div data-widget="{escape(json.dumps(each))}"></div>' for each in about)

    chapter = Chapter(path)
    html = deck(Course([], []), [chapter], hosts, static=".", scripts=["first.js", "live.js"])
    # The notes are not on the screen, and hold half of the formulas.
    html = re.sub(r'(?s)<aside class="notes">.*?</aside>', "", html)
    (folder / "index.html").write_text(html, encoding="utf-8")
    (folder / "first.js").write_text(f"const first = {json.dumps(first)};{FETCH}", encoding="utf-8")
    page.goto((folder / "index.html").as_uri())
    page.wait_for_selector(".reveal.ready")
    page.wait_for_function("!document.querySelector('[aria-busy=true]')")
    # Lay out all slides at once, each in its place: turning to each is much slower.
    page.evaluate("Reveal.configure({viewDistance: 999, mobileViewDistance: 999})")
    found = []
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function("w => Math.abs(Reveal.getScale() * 960 - w) < 2", arg=width)
        page.evaluate(TWO_FRAMES)
        found += page.evaluate(FAULTS, [SMALLEST_TEXT, NARROWEST_PICTURE])
    if shots := os.environ.get("SLIDE_SHOTS"):
        for i in range(page.evaluate("Reveal.getTotalSlides()")):
            page.evaluate("i => Reveal.slide(i, 0, 99)", i)
            page.screenshot(path=Path(shots, f"{path.stem}-{i + 1:02}.png"), animations="disabled")
    starts = [slide.steps[0][0] for slide in outline(chapter)]
    return [
        f"Slide {i + 1}, from the cell {starts[i].written.id} ({starts[i]}), {fault}."
        for i, fault in dict.fromkeys(map(tuple, found))
    ]


def request(figure):
    return {"states": [figure.state()], "narrow": False, "known": []}


@pytest.mark.parametrize("path", chapters(), ids=lambda path: path.stem)
def test_every_slide_fits(page, folder, path):
    if found := faults(page, folder, path, figures(path.stem)):
        pytest.fail("\n".join(found), pytrace=False)


def test_bad_slides_are_found_and_still_whole(page, folder, tmp_path):
    sources = {
        "Fine\n\\begin{align}a &< b_1 \\\\ c &= b_2\\end{align}": None,
        "Long" + "\n\nline" * 25: "holds too much",
        "Wide\n$$" + "x" * 150 + "$$": "holds too much",
        r"Broken $\frac{1}$": "shows an error",
        r"Unknown $\nosuch$": "shows an error",
        r"Unclosed $\alpha": "shows LaTeX",
        '<p style="position: relative; left: -300px">Pushed</p>': "is cut off",
    }
    path = lecture(tmp_path / "a.ipynb", *(text("slide", source) for source in sources))
    found = faults(page, folder, path)
    for number, fault in enumerate(sources.values(), 1):
        own = " ".join(each for each in found if each.startswith(f"Slide {number},"))
        assert fault in own if fault else not own
