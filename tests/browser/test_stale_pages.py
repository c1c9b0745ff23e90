"""Two people, or two tabs, of which one has not seen what the other did."""

import json
import re

import pytest
from playwright.sync_api import expect

from cijie.core.annotation.exchange import write_exchange
from cijie.core.annotation.planning import NO_CUTS
from cijie.core.annotation.work import Edit, Sentence, SentenceStatus
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.formats.records import Record
from cijie.core.text.alignment import from_words
from cijie.workbench import annotations, dictionaries, entries, exchanges, gold, projects, texts
from scripts.local_app import running_server, settle

pytestmark = pytest.mark.slow

PASSPHRASE = "a thin line between"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    options, env = ["--model", "lstm", "--sign-in"], {"CIJIE_PASSPHRASE": PASSPHRASE}
    with running_server(tmp_path_factory.mktemp("team"), options, env) as server:
        yield server
        assert "Traceback" not in server.log, server.log


@pytest.fixture
def visit(new_page, server):
    """Each call is a browser of its own, signed in."""

    def visit(path):
        page = new_page(server)
        page.request.post("/access/sign-in", form={"passphrase": PASSPHRASE})
        page.goto(path)
        return page

    return visit


def press(page, name, role="button"):
    settle(page)
    page.get_by_role(role, name=name, exact=True).click()


def make_project(workspace, name, *cuts):
    """Three sentences, which each annotator who has a cut has finished so."""
    queue = [Sentence(line, from_words(["研究生命"])) for line in (1, 2, 3)]
    team = "ABC"[: len(cuts)]
    project = projects.create(workspace, name, projects.Origin("text", NO_CUTS), queue, team)
    for person, cut in zip(project.annotators, cuts, strict=True):
        edits = [Edit(n, (cut,), SentenceStatus.ACCEPTED, "", "r", ("",)) for n in range(3)]
        annotations.save(workspace, person, edits if cut else [])
    return project


def test_a_tab_left_open_after_signing_out_changes_nothing(visit, workspace):
    project = make_project(workspace, "signed out", None, 2)
    address = f"/annotate?project={project.id}&annotator="
    editor = visit(f"{address}A")
    settings, files = editor.context.new_page(), editor.context.new_page()
    settings.goto(f"{address}A&section=settings")
    files.goto(f"{address}B&section=files")
    downloads = []
    files.on("download", downloads.append)
    press(settings, "Delete the project")
    for shown in (
        settings.get_by_role("dialog"),
        editor.locator(".own"),
        files.get_by_text("SIGHAN"),
    ):
        expect(shown).to_be_visible()

    editor.request.post("/access/sign-out")
    editor.get_by_role("button", name="Accept Enter").click()
    settings.get_by_role("dialog").get_by_role("button", name="Delete").click()
    files.get_by_text("SIGHAN").click()
    for page in (editor, settings, files):
        expect(page.get_by_label("Passphrase")).to_be_visible()
    assert project in projects.listed(workspace)
    assert (annotations.saved(workspace, project.annotators[0]), downloads) == ({}, [])


def test_two_people_on_the_dictionaries(visit, workspace):
    entries.add(workspace, "old", [Entry("星环协议", note="kept")])
    entries.add(workspace, "terms", [Entry("星环协议", note="mine")])
    terms = dictionaries.named(workspace, "terms")
    first, second = visit("/?text=星环协议很好"), visit(f"/dictionaries?dictionary={terms.id}")

    press(first, "Remove from terms")
    expect(first.get_by_text("terms · Removed 星环协议")).to_be_visible()
    assert [stored.size for stored in dictionaries.listed(workspace)] == [1, 0]
    press(first, "Undo")
    press(first, "Redo")
    press(first, "Undo")
    expect(first.get_by_role("button", name="Redo")).to_be_visible()

    first.get_by_role("button", name="Dictionaries").click()
    expect(first.get_by_role("switch", name="terms")).to_be_checked()
    first.keyboard.press("Escape")
    second.get_by_text("In use", exact=True).click()
    expect(second.get_by_text("terms · Switched off")).to_be_visible()
    first.get_by_label("Chinese text").fill("茶盏很好")
    first.keyboard.press("Enter")
    first.wait_for_url(re.compile("text=%E8"))
    assert [stored.active for stored in dictionaries.listed(workspace)] == [True, False]

    settle(second)
    theirs = Entry("茶盏", Kind.FORCE, note="宋")
    entries.add(workspace, "terms", [theirs])
    second.get_by_label("New entry").fill("茶盏")
    second.keyboard.press("Enter")
    expect(second.get_by_text("Someone has just entered 茶盏 (宋)")).to_be_visible()
    assert entries.for_word(workspace, terms.id, "茶盏") == [theirs]

    press(second, "Import", "tab")
    upload = {"name": "list.txt", "mimeType": "", "buffer": "青霜釉\n入窑\n".encode()}
    second.locator("input[type=file]").set_input_files(upload)
    second.get_by_text("A new one").click()
    second.get_by_role("tabpanel").get_by_label("Name", exact=True).fill("typed")
    dictionaries.delete(workspace, dictionaries.named(workspace, "old"))
    press(second, "Import")
    expect(second.get_by_text("2 accepted")).to_be_visible()
    assert dictionaries.named(workspace, "typed").size == 2
    press(second, "Undo")
    expect(second.get_by_text("The import of list.txt has been undone.")).to_be_visible()
    second.reload()
    expect(second.get_by_role("tab", selected=True)).to_have_text("Import")
    expect(second.get_by_role("combobox", name="Dictionary")).to_have_value("typed")


def test_notes_typed_down_the_table_after_someone_elses_change(visit, workspace):
    entries.add(workspace, "notes", list(map(Entry, ["入窑", "茶盏", "青釉"])))
    notes = dictionaries.named(workspace, "notes")
    page = visit(f"/dictionaries?dictionary={notes.id}")
    table = page.locator(".dvn-scroller")
    for x in (20, 100):  # the first row's tick, and its word
        settle(page)
        table.hover(position={"x": x, "y": 52})
        page.wait_for_timeout(100)
        table.click(position={"x": x, "y": 52})
    expect(page.get_by_role("button", name="Remove ticked entries")).to_be_enabled()
    settle(page)
    entries.add(workspace, "notes", [Entry("出窑")])
    for column in (2, 3, 4):
        page.keyboard.press("ArrowRight")
        expect(page.get_by_test_id(f"glide-cell-{column}-0")).to_be_focused()
    for row, note in enumerate("abc"):
        expect(page.get_by_test_id(f"glide-cell-4-{row}")).to_be_focused()
        page.keyboard.press("Enter")
        page.locator(".gdg-input").fill(note)
        page.keyboard.press("Enter")
    expect(page.get_by_text("Edited 入窑")).to_be_visible()
    assert [entry.note for entry in entries.listed(workspace, notes.id)] == ["c", "b", "a", ""]
    press(page, "Show the changes")
    expect(page.get_by_test_id("glide-cell-1-0")).to_have_text("出窑")
    press(page, "Remove ticked entries")
    expect(page.get_by_text("Removed 青釉")).to_be_visible()


def test_what_has_gone_is_said_and_not_replaced(visit, workspace):
    texts.add(workspace, "kept", [Record("茶盏")])
    doomed = texts.add(workspace, "doomed", [Record("茶盏")])
    page = visit("/corpus")
    page.wait_for_url(re.compile(f"text_id={doomed.id}"))
    texts.delete(workspace, doomed)
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("already deleted")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)

    project = make_project(workspace, "shrinking", 2, 3)
    projects.remove_annotator(
        workspace,
        project.annotator("B"),
        projects.workload(workspace, project, project.annotator("B")),
    )
    page.goto(f"/annotate?project={project.id}&annotator=B")
    expect(page.get_by_text("Working as: no longer here")).to_be_visible()
    expect(page.get_by_text("Choose your name above")).to_be_visible()
    projects.delete(workspace, project, projects.workload(workspace, project))
    make_project(workspace, "successor", 2)
    page.reload()
    expect(page.get_by_text("Project: no longer here")).to_be_visible()
    expect(page.get_by_role("tab")).to_have_count(0)


def slow_double_click(page, button, first_has_landed):
    box = button.bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 10)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(first_has_landed).to_be_visible()
        settle(page)


def test_a_double_click_acts_once_and_an_import_asks_and_can_be_undone(visit, workspace):
    project = make_project(workspace, "twice", 2, 3, None)
    for dispute in gold.disputes(workspace, project, None).open:
        gold.rule(workspace, project, dispute, [2])
    page = visit(f"/annotate?project={project.id}&section=adjudication")
    expect(page.get_by_text("Every dispute is ruled on")).to_be_visible()
    press(page, "Undo the last ruling")
    expect(page.locator(".recut .own")).to_be_visible()
    settle(page)
    undo = page.get_by_role("button", name="Undo the last ruling")
    slow_double_click(page, undo, page.get_by_text("Ruled on: 1"))
    press(page, "Later")  # whatever the second click did has been done by now
    settle(page)
    assert len(gold.disputes(workspace, project, None).ruled) == 1

    page.goto(f"/annotate?project={project.id}&annotator=C")
    accept = page.get_by_role("button", name="Accept Enter")
    expect(page.locator(".own")).to_be_visible()
    slow_double_click(page, accept, page.get_by_text("Saved", exact=True))
    assert len(annotations.saved(workspace, project.annotator("C"))) == 1

    sent = write_exchange(exchanges.export(workspace, project, project.annotator("B"))).decode()
    lines = [json.loads(line.replace('"B"', '"C"')) for line in sent.splitlines()]
    work = "\n".join(map(json.dumps, lines)).encode()
    press(page, "Gold and files", "tab")
    upload = {"name": "c.jsonl", "mimeType": "text/plain", "buffer": work}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_text("This project has an annotator called C")).to_be_visible()
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_disabled()
    page.get_by_text("It is the same C").click()
    press(page, "Import")
    expect(page.get_by_role("heading", name="Imports")).to_be_visible()
    page.reload()
    press(page, "Undo")
    expect(page.get_by_text("Sentences put back: 2.")).to_be_visible()
    assert len(annotations.saved(workspace, project.annotator("C"))) == 1
