"""What the `site` command publishes, refuses and keeps."""

import sys

import pytest
from bs4 import BeautifulSoup
from nbformat import v4

from rademacher_course.cli import main
from support import own_notebook
from support.slides import lecture, text


def test_course_toml_gives_the_title_the_order_and_what_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)  # only --pdf needs it
    monkeypatch.delitem(sys.modules, "rademacher_course.publish.site.printing", raising=False)
    monkeypatch.chdir(tmp_path)
    for name in "abc":
        exercises = [text("skip", f"**Exercise {n}.** Task {name}{n}", "exercise") for n in (1, 2)]
        onward = text("skip", "## End\n\nSee [b](b.ipynb).\n\nNext: [the next](b.ipynb)")
        lecture(tmp_path / f"{name}.ipynb", text("slide", f"# On {name}"), *exercises, onward)
    main(["site", "site", "a.ipynb", "b.ipynb"])
    (tmp_path / "course.toml").write_text(
        'title = "<i>Learning</i>"\ninstructor = "The lecturer"\n'
        'chapters = ["c", "a"]\nleave_out = ["a.1"]',
        encoding="utf-8",
    )
    main(["site", "site", "a", "c"])

    def read(name):
        return BeautifulSoup((tmp_path / "site" / name).read_bytes(), "html.parser")

    front, a = read("index.html"), read("a.html")
    assert front.article.h1.text == "<i>Learning</i>" and "The lecturer" in front.article.text
    assert [link.text for link in front.select(".chapters a")] == ["On c", "On a"]
    assert read("c.html").select_one(".next-page")["href"] == "a.html"
    assert "Task a2" in a.text and "Task a1" not in a.text and "the next" not in a.text
    assert not a.select("a[href='b.html']") and not list(tmp_path.glob("site/**/b.*"))
    assert "<i>Learning</i>" in a.select_one(".sidebar-brand-text").text
    assert read("chapters/a/slides.html").select_one(".credit").text.endswith("The lecturer")
    assert "Previous: [On c](c.ipynb)" in (tmp_path / "site/chapters/a/a.ipynb").read_text("utf-8")


def test_naming_all_chapters_orders_them_and_an_update_keeps_that_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "abcde":
        lecture(tmp_path / f"{name}.ipynb", text("slide", f"# {name}"))
    for named, order in ("ae", "ae"), ("d", "ade"), ("edab", "edab"), ("ac", "edabc"):
        main(["site", "site", *(f"{name}.ipynb" for name in named)])
        front = BeautifulSoup((tmp_path / "site/index.html").read_bytes(), "html.parser")
        assert "".join(link.text for link in front.select(".chapters a")) == order


def test_a_handout_replaces_its_chapter_and_shows_no_answer(tmp_path, capsys):
    site, tagged = tmp_path / "site", {"tags": ["exercise"]}
    site.mkdir()
    (site / "index.html").write_text("my own", encoding="utf-8")
    typed = v4.new_code_cell("x = 98765\ncheck('07.eight_swaps', x)", metadata=tagged)
    cells = [v4.new_code_cell("from rademacher.exercises import check"), typed]
    solution = v4.new_markdown_cell("SOLVED", metadata={"tags": ["solution"]})

    def published():
        return b"".join(p.read_bytes() for p in site.rglob("*.*") if "_static" not in p.parts)

    other = own_notebook.write(tmp_path, [v4.new_markdown_cell("# Other")], "other")
    main(["site", str(site), own_notebook.write(tmp_path, [*cells, solution]), other])
    assert b"SOLVED" in published() and b"0.333" in published() and b"98765" not in published()
    handout = own_notebook.write(tmp_path, cells, rademacher={"handout": True})
    main(["site", str(site), "--repository", "A/B", handout])
    assert not any(word in published() for word in (b"SOLVED", b"0.333", b"mybinder"))
    assert "other.html" in (site / "mine.html").read_text("utf-8")
    assert (site / "other.html").is_file() and (site / "index.html").read_bytes() == b"my own"
    assert "Kept your own index.html" in capsys.readouterr().out


def test_one_chapter_does_not_cost_a_released_site_the_others(tmp_path):
    (tmp_path / "notebooks").mkdir()
    for name in "notebooks/00_start_here.ipynb", "00_start_here.html":
        (tmp_path / name).touch()
    with pytest.raises(SystemExit, match="00_start_here would be lost"):
        main(["site", str(tmp_path), "07"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--frames", "0"], "at least 1"),
        (["--repository", "not a repository"], "OWNER/REPO"),
        (["--pdf"], "needs Chromium"),
        ([], 'broken.ipynb: the cell "1 / 0" gave ZeroDivisionError'),
    ],
)
def test_a_build_that_cannot_work_says_why(tmp_path, monkeypatch, flags, cause):
    monkeypatch.setenv("CHROMIUM", "no-such-browser")
    broken = own_notebook.write(tmp_path, [v4.new_code_cell("1 / 0")], "broken")
    with pytest.raises(SystemExit, match=cause):
        main(["site", str(tmp_path / "site"), *flags, broken])
