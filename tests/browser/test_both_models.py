from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from cijie.core.formats.records import Record
from cijie.core.text.alignment import from_words
from cijie.workbench import texts
from cijie.workbench.workspace import open_workspace
from scripts.local_app import running_server, settle

SENTENCE = from_words(["两", "位", "科学家", "在", "图书馆", "里", "认真", "学习", "汉语", "。"])


def choose_bert(page):
    settle(page)
    model = page.get_by_role("combobox", name="Model")
    expect(model).to_have_value("lstm")
    model.scroll_into_view_if_needed()
    page.wait_for_timeout(200)  # the scroll event would close the list
    model.click()
    page.get_by_role("option", name="bert").click()


@pytest.mark.slow
@pytest.mark.usefixtures("bert")
def test_bert_is_the_default_for_a_sentence_and_never_starts_long_work_unannounced(
    new_page, tmp_path
):
    with open_workspace(f"sqlite:///{tmp_path / 'cijie.db'}") as workspace:
        texts.add(workspace, "gold", [Record(SENTENCE.text, segmentation=SENTENCE)] * 15)
    with running_server(tmp_path, options=()) as server:
        page = new_page(server)
        page.goto("/")
        expect(page.get_by_text("output of the bert model")).to_be_visible()
        page.goto("/?" + urlencode({"text": "佢哋今日唔想返工。", "open": "HKCANCOR"}))
        expect(page.get_by_text("HKCANCOR: from the open model")).to_be_visible()
        expect(page.get_by_text("Hong Kong Cantonese Corpus")).to_be_visible()

        page.get_by_role("link", name="Results").click()
        page.get_by_role("tab", name="Score my own data").click()
        page.get_by_text("A stored text").click()
        choose_bert(page)
        expect(page.get_by_text("With bert this text will take about")).to_be_visible()

        # A link has no earlier page whose controls could be used meanwhile.
        page.goto("/?" + urlencode({"text": SENTENCE.text * 50}))
        expect(page.get_by_text("Cutting 850 characters with bert")).to_be_visible()
        page.get_by_role("radio", name="lstm").click()
        expect(page.get_by_text("output of the lstm model")).to_be_visible()
        assert "Traceback" not in server.log, server.log
