import csv
import re

import pytest
from playwright.sync_api import expect

from cijie.core.dictionary.entry import Entry, Kind
from cijie.trainer.evaluation.findings import shipped_findings
from cijie.workbench import entries
from scripts.local_app import running_server, settle

GOLD = "我们 喜欢 蓝的猫和狗 。\n今天 天气 很 好 。\n" * 10
# For each section, words that only it has and the fewest charts that it draws.
SECTIONS = {
    "Grades": ("of them sure", 0),
    "Standards": ("What the classifier takes each corpus for", 2),
    "Dictionaries": ("MED is the only domain that is truly unseen", 5),
    "Ablations": ("Sun's four steps, on UD", 4),
    "Calibration": ("are boundaries in the gold", 1),
    "Other text": ("A domain that the models never saw", 1),
    "Open model": ("five openly licensed corpora", 1),
    "Methods": ("Checksum of the model", 0),
}


def charts(page):
    return page.get_by_role("tabpanel").locator(
        '[data-testid="stVegaLiteChart"] :is(svg, canvas).marks'
    )


def upload(page, label, name, text):
    box = page.locator('[data-testid="stFileUploader"]').filter(has_text=label)
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    box.locator("input[type=file]").set_input_files(file)


def test_a_fresh_install_shows_every_section_and_keeps_published_figures_apart(page):
    page.goto("/results")
    best = shipped_findings().errors_per_hundred_words()[0]
    expect(page.get_by_text(f"gets about {best.value:.0f} words in 100 wrong")).to_be_visible()
    expect(page.locator("strong", has_text="The open model may")).to_be_visible()
    for title in ("Criterion Classification and Denoising", "Dictionary Interface for Neural"):
        expect(page.get_by_role("listitem").filter(has_text=title)).to_be_visible()
    expect(page.get_by_text(re.compile("trained on less text.*AS 805,876"))).to_be_visible()
    panel = page.get_by_role("tabpanel")
    expect(charts(page)).to_have_count(1)
    settle(page)
    panel.get_by_text("Figures as a table").click()
    # The button moves until the table above it is drawn and the fold has opened.
    expect(panel.locator("details [data-testid=stDataFrame] canvas").first).to_be_visible()
    page.wait_for_function("document.getAnimations().every(a => a.playState !== 'running')")
    with page.expect_download() as download:
        panel.get_by_role("button", name="CSV", exact=False).filter(has_text="CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    published = [row for row in rows if row["Origin"] == "Published: Chou et al., Table 2"]
    assert len(published) == 33
    assert all(r["Origin"].startswith("Measured here") for r in rows if r not in published)
    assert all(bool(row["95% from"]) != (row in published) for row in rows)

    for title, (words, count) in SECTIONS.items():
        page.get_by_role("tab", name=title).click()
        expect(panel.get_by_text(words).first).to_be_visible()
        expect(charts(page)).to_have_count(count)
    assert page.url.endswith("section=methods")
    page.get_by_role("tab", name="Other text").click()
    expect(panel.locator("td", has_text="exactly two gold words")).to_have_count(1)


@pytest.fixture
def _forced_word(workspace):
    entries.import_entries(workspace, "pets", [Entry("蓝的猫和狗", Kind.FORCE)])


@pytest.mark.slow
@pytest.mark.usefixtures("_forced_word")
def test_own_gold_is_scored_saved_and_compared(page):
    page.goto("/results?section=own-data")
    upload(page, "Gold file", "*gold*.txt", GOLD)
    page.get_by_text("Add other tools' output").click()
    upload(page, "Other tools' output", "wrong.txt", GOLD.replace("很", "不"))
    expect(page.get_by_text("*gold*.txt, line 2 has '今天天气很好。'")).to_be_visible()
    page.get_by_role("button", name="Remove wrong.txt").click()
    upload(page, "Other tools' output", "tool.txt", GOLD.replace("天气 很", "天 气很"))
    expect(page.get_by_role("button", name="Remove tool.txt")).to_be_visible()
    expect(page.get_by_text("20 lines")).to_have_count(2)
    expect(page.get_by_text("Dictionaries in use: pets.")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Score and save").click()
    summary = page.get_by_text("20 sentences and 90 words, 10 of them not in")
    expect(summary).to_be_visible()

    page.reload()
    expect(summary).to_be_visible()
    for box in ("Row B", "Errors of"):
        settle(page)
        page.get_by_role("combobox", name=box).click()
        page.keyboard.type("tool.txt")
        page.get_by_role("option", name="tool.txt").click()
    expect(page.get_by_text(re.compile(r"F1, A minus B: \+22\.22 .* A is better"))).to_be_visible()

    settle(page)
    errors = page.locator('[data-testid="stDataFrame"]:visible').last
    expect(errors.locator("td").nth(2)).to_have_text("天 | 气很")
    grid = page.context.new_page()
    grid.goto(errors.locator("td").nth(3).text_content())
    expect(grid.get_by_role("textbox").first).to_have_value("今天天气很好。")

    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete this run for good").click()
    expect(page.get_by_text("There is no run yet")).to_be_visible()


@pytest.mark.slow
def test_a_demo_visitor_has_the_figures_but_not_the_runs(new_page, tmp_path):
    options, env = ["--model", "lstm", "--sign-in"], {"CIJIE_PASSPHRASE": "a thin line between"}
    with running_server(tmp_path, options, env) as guarded:
        page = new_page(guarded)
        page.goto("/results?section=own-data")
        expect(page.get_by_role("tab", selected=True)).to_have_text("Accuracy")
        expect(page.get_by_role("tab")).to_have_text(["Accuracy", *SECTIONS])
