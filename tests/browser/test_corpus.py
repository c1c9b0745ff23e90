import json
import re

import pytest
from playwright.sync_api import expect

from cijie.core.formats.records import Record
from cijie.workbench import texts
from scripts.local_app import settle

SURVEY = """编号,回答
007,我们买了两个鑫淼焱。
008,<b>鑫淼焱</b>很好用，两个都好。
009,鑫淼焱，是科学家做的。
"""


def press(page, name, role="button"):
    settle(page)
    page.get_by_role(role, name=name).click()


def test_a_table_goes_from_upload_through_analysis_to_export(page):
    page.goto("/corpus")
    survey = {"name": "问卷*1*.csv", "mimeType": "text/csv", "buffer": SURVEY.encode("utf-8-sig")}
    page.locator("input[type=file]").set_input_files(survey)
    expect(page.get_by_text("3 lines")).to_be_visible()
    press(page, "Save the text")
    press(page, "Analyse")

    page.get_by_role("searchbox").fill("兩個")
    page.get_by_role("searchbox").press("Enter")
    expect(page.get_by_role("heading", name="两个", exact=True)).to_be_visible()
    page.get_by_text("Hide what rests on an unsure row").click()
    page.wait_for_url(re.compile("sure=on"))
    settle(page)
    line = page.locator(".cijie-concordance tbody tr", has_text="问卷*1*.csv:3")
    expect(line).to_contain_text("</b>很好用，两个都好。")
    with page.context.expect_page() as opened:
        line.get_by_role("link", name="Open in the grid").click()
    expect(opened.value.get_by_label("Chinese text")).to_have_value(re.compile("^<b>鑫淼焱</b>"))
    opened.value.close()

    press(page, re.compile("^Agreement"), "tab")
    expect(page.locator(".mark-rect.role-mark path")).to_have_count(110)
    press(page, "Words", "tab")
    expect(page.get_by_role("heading", name="Word frequencies")).to_be_visible()

    press(page, "Export", "tab")
    page.get_by_role("combobox", name="Format").click()
    page.get_by_role("option", name="JSONL").click()
    expect(page.get_by_text("Loses nothing")).to_be_visible()
    press(page, "Make the file")
    with page.expect_download() as download:
        press(page, "Download (")
    first = json.loads(download.value.path().read_text(encoding="utf-8").splitlines()[0])
    assert (first["source"], first["line"]) == ("问卷*1*.csv", 2)
    assert (first["columns"], list(first["spans"])) == ({"编号": "007"}, ["UNC"])


@pytest.mark.slow
def test_work_outlasts_a_refresh_and_a_term_is_one_click_from_the_dictionary(page, workspace):
    terms = texts.add(workspace, "terms", [Record("鑫淼")] * 3 + [Record("天气很好。")] * 200)
    texts.add(workspace, "long", [Record("我们在图书馆里认真学习汉语。" * 10)] * 30_000)

    page.goto("/corpus")
    expect(page.get_by_text("With lstm this text will take about")).to_be_visible()
    press(page, "Analyse")
    expect(page.get_by_text(re.compile(r"Analysing long · \d+%, about .* left"))).to_be_visible()
    page.reload()
    press(page, "Cancel")
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    press(page, "Delete")
    press(page, "Delete for good")
    expect(page).to_have_url(re.compile(f"text_id={terms.id}"))

    press(page, "Analyse")
    press(page, "Candidate terms", "tab")
    press(page, "Add to the dictionary")
    expect(page.get_by_text("was added to My words")).to_be_visible()
    expect(page.get_by_role("button", name="In a dictionary")).to_be_disabled()
    press(page, "Analyse again")
    expect(page.get_by_text("Dictionaries: My words.")).to_be_visible()

    press(page, "Rename")
    page.get_by_role("dialog").get_by_label("Name").fill("术语")
    press(page, "Save the name")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert {text.id: text.name for text in texts.listed(workspace)}[terms.id] == "术语"
    assert "long" not in [text.name for text in texts.listed(workspace)]


def test_pasted_words_become_a_named_row_of_a_stored_text(page, workspace):
    text = texts.add(workspace, "visit", [Record("江泽民来了，", "a", 1), Record("很好。", "a", 2)])
    page.goto(f"/corpus?text_id={text.id}")
    press(page, "Add a row")
    form = page.get_by_test_id("stPopoverBody")
    form.get_by_label("Or paste text").fill("江|泽民|来|了|,\n很|好|。")
    form.get_by_label("Name").fill("Li")
    expect(form.get_by_text("2 lines")).to_be_visible()
    press(page, "Add the row")
    expect(page).to_have_url(re.compile(rf"row\.{text.id}\.Li="))
    page.reload()
    press(page, "Analyse")
    expect(page.get_by_text(re.compile("Li is closest to .*PKU"))).to_be_visible()
    expect(page.get_by_text("Li differs from the text in 1 place")).to_be_visible()
