"""A student's work outlives a Binder session, and goes home with them."""

import shutil
from urllib.parse import urlsplit

import pytest

from support.copies import PREDICTION, cells, exercise, notebook, save, sources, text
from support.jupyter import LabPage, chromium, jupyter_server

pytestmark = pytest.mark.browser
ONE, TWO = "01_one.ipynb", "02_two.ipynb"


def write_course(folder, title):
    folder.mkdir(exist_ok=True)
    (folder / "course.toml").write_text('chapters = ["01_one", "02_two"]', encoding="utf-8")
    for name in ONE, TWO:
        content = notebook(text("title", title), text("p", PREDICTION, "predict"), *exercise("x"))
        (folder / name).write_bytes(content)


def type_answer(lab, answer):
    lab.page.locator(".jp-CodeCell .cm-content:visible").fill(answer)


def click(lab, label):
    lab.page.get_by_role("button", name=label).filter(visible=True).click()


def wait_for_text(lab, words):
    lab.page.get_by_text(words).filter(visible=True).first.wait_for()


def kill(lab):
    """End the session as Binder does."""
    lab.server.process.kill()
    lab.server.process.wait()
    shutil.rmtree(lab.server.folder)


def wait_until_choice_saved(lab):
    """A second save during that one would make Jupyter ask whether to overwrite the file."""
    lab.page.wait_for_function(
        """() => {
            const { model } = jupyterapp.shell.currentWidget.context;
            return model.toString().includes('"chosen"') && !model.dirty;
        }"""
    )


def wait_until_kept(lab, words):
    script = """async words => {
        const [{name}] = (await indexedDB.databases()).filter(d => d.name.startsWith("rademacher"));
        const done = request => new Promise(ok => request.onsuccess = () => ok(request.result));
        const database = await done(indexedDB.open(name));
        const all = () => done(database.transaction("copies").objectStore("copies").getAll());
        while (!JSON.stringify(await all()).includes(words)) await new Promise(setTimeout);
    }"""
    lab.page.evaluate(script, words)


def test_work_is_offered_back_after_the_server_died_and_loads_at_home(tmp_path, monkeypatch):
    def session(port=0):
        return jupyter_server(tmp_path, "lab", "--course", tmp_path / "course", port=port)

    monkeypatch.setenv("BINDER_REPO_URL", "a repository")
    write_course(tmp_path / "course", "# First version")
    with chromium() as browser:
        with session() as server:
            lab = LabPage(browser, server).open(ONE)
            lab.page.get_by_text("A. This", exact=True).click()
            wait_until_choice_saved(lab)
            type_answer(lab, "x = 'saved'")
            lab.command("docmanager:save")
            lab.open(TWO)
            type_answer(lab, "x = 'never saved'")
            wait_until_kept(lab, "never saved")
            kill(lab)
            with lab.page.expect_download() as download:
                lab.page.get_by_text("Download my work").dispatch_event("click")
            download.value.save_as(tmp_path / "my-work.json")

        write_course(tmp_path / "course", "# Second version")
        with session(urlsplit(server.url).port) as lab.server:
            lab.page = lab.page.context.new_page()
            lab.open(TWO)
            click(lab, "Not now")
            type_answer(lab, "x = 'second try'")
            lab.command("docmanager:save")
            lab.open(TWO)
            click(lab, "Restore")
            click(lab, "Keep both")
            wait_for_text(lab, "Loaded your work into 2")
            wait_for_text(lab, "never saved")
            one, two = (lab.server.folder / name for name in (ONE, TWO))
            assert (sources(one)[0], cells(one)["x"].source) == ("# Second version", "x = 'saved'")
            assert cells(one)["p"].metadata.rademacher.chosen == "A"
            assert {"x = 'never saved'", "x = 'second try'"} <= set(sources(two))
            lab.close()
            shutil.rmtree(lab.server.folder)

        monkeypatch.delenv("BINDER_REPO_URL")
        with session() as server:
            at_home = save(two, x="x = 'at home'")
            lab = LabPage(browser, server).open(ONE)
            for choice in "Cancel", "Use the loaded answers":
                assert two.read_bytes() == at_home
                with lab.page.expect_file_chooser() as chooser:
                    click(lab, "Load work")
                chooser.value.set_files(tmp_path / "my-work.json")
                click(lab, choice)
            wait_for_text(lab, "Loaded your work into 2")
            assert [cells(p)["x"].source for p in (one, two)] == [
                "x = 'saved'",
                "x = 'never saved'",
            ]
