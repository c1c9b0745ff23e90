"""A teacher and two students, from the first link in the server's log to the gold."""

import os
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from scripts.local_app import running_server, settle

PASSWORD = "一个足够长的 password"
TEXT = "研究生命\n茶盏很好\n今天开张\n我们喜欢"
DATABASE = "postgresql" if os.environ.get("CIJIE_TEST_POSTGRES") else "sqlite"


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Make the account").click()
    expect(page.get_by_role("link", name=name)).to_be_visible()


def pick(page, label, *options):
    for option in options:
        settle(page)
        page.get_by_role("combobox", name=label).fill(option)
        page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Escape")


def annotate(page, *cuts):
    """Accepts a sentence for each cut, which is given as the gap's number."""
    page.get_by_role("tab", name="Edit").click()
    expect(page.locator(".size")).to_have_text("/ 3")
    for gap in cuts:
        expect(page.locator(".state")).to_contain_text("Unseen")
        page.locator(".sheet").focus()
        for key in ("Home", *["ArrowRight"] * (gap - 1), " ", "Enter"):
            page.keyboard.press(key)
    expect(page.locator(".saving")).to_have_text("Saved")


def start_project(teacher):
    teacher.get_by_role("link", name="Corpus").click()
    teacher.get_by_role("textbox", name=re.compile("paste", re.I)).fill(TEXT)
    teacher.get_by_label("Name", exact=True).fill("lesson")
    teacher.get_by_role("button", name="Save the text").click()
    expect(teacher.get_by_text("4 lines")).to_be_visible()
    teacher.get_by_role("link", name="Annotate").click()
    teacher.get_by_role("button", name="Clear all").click()
    pick(teacher, "Annotators", "student 1", "student 2")
    pick(teacher, "Starting point", "No cuts")
    teacher.get_by_role("button", name="Create project").click()
    teacher.get_by_label("Overlap (% of sentences)").fill("50")
    teacher.get_by_role("button", name="Share out").click()
    expect(teacher.get_by_text("50% of the sentences go to 2 annotators")).to_be_visible()


@pytest.mark.parametrize("database_url", [DATABASE], indirect=True)
def test_from_invitation_to_gold_across_a_killed_server(new_page, database_url, tmp_path):
    options, env = ["--sign-in", "--model", "lstm"], {"DATABASE_URL": database_url}
    with running_server(tmp_path / "first", options, env) as server:
        teacher, first, second = (new_page(server) for _ in range(3))
        join(teacher, re.search(r"http\S+invitation=\S+", server.log)[0], "teacher")
        teacher.get_by_role("link", name="teacher").click()
        teacher.get_by_label("How many people").fill("2")
        teacher.get_by_role("button", name="Make a link").click()
        link = teacher.get_by_text("invitation=").inner_text()
        join(first, link, "student 1")
        join(second, link, "student 2")
        start_project(teacher)
        first.reload()
        annotate(first, 2, 2, 2)
        assert "Traceback" not in server.log, server.log

    # Another data folder, as on a host that wipes its disk.
    options += ["--port", str(urlsplit(server.url).port)]
    with running_server(tmp_path / "second", options, env) as server:
        assert "invitation" not in server.log
        second.goto("/annotate?section=files&download=adjudicated&annotator=student 1")
        expect(second.get_by_text("1 more gold sentence is hidden")).to_be_visible()
        expect(second.get_by_role("tab", name="Settings")).to_have_count(0)
        annotate(second, 3, 2, 2)
        second.get_by_role("tab", name="Adjudication").click()
        expect(second.get_by_text("An adjudicator will rule on it.")).to_be_visible()
        second.close()

        teacher.goto("/annotate?section=adjudication&against=adjudicated")
        teacher.get_by_role("button", name="Take student 1").click()
        expect(teacher.get_by_text("Every dispute is ruled on.")).to_be_visible()
        teacher.get_by_role("tab", name="Gold and files").click()
        with teacher.expect_download() as download:
            teacher.get_by_role("button", name="SIGHAN text").click()
        assert first.request.get(download.value.url).status == 404
        gold = download.value.path().read_text(encoding="utf-8")
        assert gold.split() == ["研究", "生命", "茶盏", "很好", "今天", "开张", "我们", "喜欢"]

        teacher.get_by_role("tab", name="Team").click()
        expect(teacher.get_by_text("A begun sentence counts")).to_be_visible()
        settle(teacher)
        with teacher.expect_download() as download:
            teacher.get_by_role("button", name="CSV", exact=False).last.click()
        table = download.value.path().read_text(encoding="utf-8-sig").splitlines()
        assert [line.split(",")[::5] for line in table[1:]] == [
            ["student 1", "100.0"],
            ["student 2", "66.67"],
        ]

        first.goto("/sign-in")
        first.get_by_role("button", name="Sign out").click()
        expect(first.get_by_role("link", name="Demo · Sign in")).to_be_visible()
        first.get_by_role("link", name="Annotate").click()
        first.get_by_label("Name").fill("Student 1")
        first.get_by_label("Password").fill(PASSWORD)
        first.keyboard.press("Enter")
        expect(first.get_by_text("You have been through every sentence.")).to_be_visible()
        assert "Traceback" not in server.log, server.log
