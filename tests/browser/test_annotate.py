import json
import re
from itertools import product
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from cijie.core.annotation.planning import NO_CUTS
from cijie.core.annotation.work import Edit, Sentence, SentenceStatus
from cijie.core.formats.records import Record
from cijie.core.text.alignment import align, from_words
from cijie.core.text.cuts import cuts_of
from cijie.workbench import annotations, gold, projects, texts
from cijie.workbench.projects import Origin
from cijie.workbench.workspace import open_workspace
from scripts.local_app import running_server

LONG = "春江潮水连海平海上明月共潮生滟滟随波千万里何处春江无月明江流宛转绕芳甸"


def workspace_in(home):
    return open_workspace(f"sqlite:///{home / 'cijie.db'}")


def make_project(workspace, name, lines, people="A"):
    queue = [Sentence(line, align(text, text.split())) for line, text in enumerate(lines, start=1)]
    return projects.create(workspace, name, Origin("text", NO_CUTS), queue, list(people))


def finish(workspace, annotator, *sentences):
    cuts = (cuts_of(from_words(sentence.split())) for sentence in sentences)
    edits = [Edit(n, own, SentenceStatus.ACCEPTED, "", "r", ("",)) for n, own in enumerate(cuts)]
    annotations.save(workspace, annotator, edits)


def saved(page, workspace, project, position=0):
    expect(page.locator(".saving")).to_have_text("Saved")
    return annotations.at(workspace, project.annotators[0], [position])[position]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def expect_words(page, words):
    expect(page.locator(".own .word")).to_have_text(words.split())


def test_the_editor_by_mouse_and_keys(page, workspace):
    project = make_project(workspace, "keys", ["𠮷家🍜面馆今天开张", LONG, "我们喜欢音乐"])
    page.goto(f"/annotate?project={project.id}")

    today = page.locator(".character", has_text="今").bounding_box()
    page.mouse.click(today["x"] + 2, today["y"] + today["height"] / 2)
    expect_words(page, "𠮷家🍜面馆 今天开张")
    first = saved(page, workspace, project)
    assert (cuts_of(first.segmentation), first.status) == ((5,), SentenceStatus.DRAFT)

    # While an IME composes, its keys are its own: in the sentence and in the note.
    for event in ({"isComposing": True}, {"keyCode": 229}):
        for key in ("Enter", " ", "u"):
            page.locator(".sheet").dispatch_event("keydown", {"key": key, **event})
    press(page, "n")
    devtools = page.context.new_cdp_session(page)
    devtools.send(
        "Input.imeSetComposition", {"text": "dian", "selectionStart": 4, "selectionEnd": 4}
    )
    devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    devtools.send("Input.insertText", {"text": "店名？"})
    expect(page.locator(".note")).to_be_focused()
    expect(page.locator(".state")).to_have_text("Line 1 · Begun")
    expect_words(page, "𠮷家🍜面馆 今天开张")
    press(page, "Enter", "u")

    press(page, *["Space", "ArrowRight"] * 30, "Enter")
    assert cuts_of(saved(page, workspace, project, 1).segmentation) == tuple(range(1, 31))
    press(page, "Control+z", "Control+z", "z", "Control+Shift+z")
    second = saved(page, workspace, project, 1)
    assert (cuts_of(second.segmentation), second.status) == (
        tuple(range(1, 30)),
        SentenceStatus.DRAFT,
    )
    first = saved(page, workspace, project)
    assert (first.status, first.note) == (SentenceStatus.UNSURE, "店名？")

    press(page, "ArrowDown")
    expect(page.locator(".other")).to_have_count(0)
    press(page, "o", "d")
    expect(page.locator(".aside")).to_contain_text("under [UNC]", ignore_case=True)
    offered = page.locator(".other").first.locator(".word").all_inner_texts()
    press(page, "1", "Enter")
    third = saved(page, workspace, project, 2).segmentation
    assert third.words == [word.replace("\n", "") for word in offered] != [third.text]
    progress = ["Accepted 0", "Changed 1", "Unsure 1", "Begun 1", "Unseen 0"]
    expect(page.locator(".progress button")).to_have_text(progress)


@pytest.mark.slow
def test_nothing_is_lost_to_a_second_tab_a_closed_tab_or_a_restart(new_page, tmp_path):
    with running_server(tmp_path) as server, workspace_in(tmp_path) as workspace:
        project = make_project(workspace, "safety", ["研究生命的起源", "你好吗"])
        page, url = new_page(server), f"/annotate?project={project.id}"
        other = page.context.new_page()
        for tab in (page, other):
            tab.goto(url)
            expect_words(tab, "研究生命的起源")
        other.locator("[data-offset='3']").click()
        assert saved(other, workspace, project).segmentation.words == ["研究生", "命的起源"]
        page.locator("[data-offset='2']").click()
        expect(page.locator(".conflict")).to_contain_text("was changed elsewhere")
        page.reload()
        expect(page.locator(".other .word")).to_have_text(["研究生", "命的起源"])
        page.get_by_role("button", name="Keep mine").click()
        assert saved(page, workspace, project).segmentation.words == ["研究", "生命的起源"]

    # The server is down, and Streamlit's notice of that may cover the page.
    other.locator("[data-action=next]").dispatch_event("click")
    other.locator("[data-offset='2']").dispatch_event("click")
    other.close()
    expect(page.get_by_role("dialog")).to_be_focused()
    page.locator("[data-offset='4']").dispatch_event("click")
    page.get_by_role("dialog").focus()  # the click has taken the keyboard back
    options = ("--model", "lstm", "--port", str(urlsplit(server.url).port))
    with running_server(tmp_path, options), workspace_in(tmp_path) as workspace:
        assert saved(page, workspace, project).segmentation.words == ["研究", "生命", "的起源"]
        expect(page.locator(".sheet")).to_be_focused()
        page.goto(f"{url}&sentence=2")
        expect_words(page, "你好 吗")
        assert saved(page, workspace, project, 1).segmentation.words == ["你好", "吗"]


@pytest.mark.slow
def test_two_annotators_from_a_stored_text_to_gold(page, workspace):
    lines = ["研究生命的起源", "<b>乒乓球拍</b>"]
    texts.add(workspace, "pair", [Record(text) for text in lines])
    page.goto("/annotate?section=new")
    page.get_by_role("textbox", name="Annotators").fill("A，B")
    page.get_by_role("button", name="Create project").click()
    expect(page.get_by_text("Choose your name above")).to_be_visible()
    project = projects.listed(workspace)[0]
    finish(workspace, project.annotator("A"), "研究 生命 的 起源", "<b> 乒乓 球拍 </b>")
    finish(workspace, project.annotator("B"), "研究生 命 的 起源", "<b> 乒乓球 拍 </b>")

    page.get_by_role("tab", name="Agreement").click()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("0.500")
    expect(page.get_by_text("corrected the same cuts")).to_be_visible()
    page.get_by_role("tab", name="Adjudication").click()
    expect_words(page, "研究生命")
    press(page, "1")
    expect_words(page, "乒乓球拍")
    expect(page.get_by_text("<b>【乒乓球拍】</b>")).to_be_visible()
    press(page, "ArrowRight", "Space", "ArrowRight", "Space", "Enter")
    expect(page.get_by_text("Every dispute is ruled on")).to_be_visible()

    page.get_by_role("tab", name="Gold and files").click()
    assert "download=adjudicated" in page.url
    with page.expect_download() as download:
        page.get_by_role("button", name="SIGHAN text").click()
    assert download.value.path().read_text("utf-8") == "研究 生命 的 起源\n<b> 乒乓 球 拍 </b>\n"
    with page.expect_download() as task:
        page.get_by_role("button", name="Download the task").click()
    line = json.loads(task.value.path().read_text("utf-8").splitlines()[0])
    line |= {"annotator": "C", "status": "changed", "spans": {"C": [[0, 7]]}}
    work = {"name": "c.jsonl", "mimeType": "text/plain", "buffer": json.dumps(line).encode()}
    page.locator("input[type=file]").set_input_files(work)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Imported 1 sentence as the work of C.", exact=True)).to_be_visible()


@pytest.mark.slow
def test_from_her_gold_to_a_row_of_her_own(page, workspace):
    owners, things = ["老师", "学生", "医生", "朋友", "孩子", "记者"], "电脑 房间 衣服 汽车 手机"
    sentences = [f"{owner}的 {thing}" for owner, thing in product(owners, things.split())]
    sentences.append("老师 的 书")
    project = make_project(workspace, "own", [s.replace(" ", "") for s in sentences])
    finish(workspace, project.annotators[0], *sentences)

    page.goto(f"/annotate?project={project.id}&section=consistency")
    page.get_by_role("button", name="Apply 老师的 to all").click()
    assert str(gold.adjudicated(workspace, project, None).sentences[-1]) == "老师 的 书"
    page.get_by_role("button", name="Recut them").click()
    expect(page.get_by_text("1 sentence was recut.", exact=True)).to_be_visible()
    assert str(gold.adjudicated(workspace, project, None).sentences[-1]) == "老师的 书"
    page.get_by_role("button", name="Force").first.click()
    expect(page.get_by_text("is now in your dictionary")).to_be_visible()

    page.get_by_role("tab", name="My standard").click()
    expect(page.get_by_text(re.compile("A tie|is closest"))).to_be_visible()
    page.get_by_role("tab", name="My criterion").click()
    page.get_by_role("button", name="Learn from 31 sentences").click()
    expect(page.get_by_text("Better than")).to_be_visible()
    page.goto(page.get_by_role("link", name="See it beside").get_attribute("href"))
    expect(page.locator(".row", has_text="MINE").locator(".word")).to_have_text(["老师的", "电脑"])
