from playwright.sync_api import expect

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.formats.records import Record
from cijie.workbench import dictionaries, entries, texts
from scripts.local_app import settle

ROW_HEIGHT = 35


def cell(page, row, column):
    return page.get_by_test_id(f"glide-cell-{column}-{row}")


def type_in_cell(page, text):
    page.keyboard.press("Enter")
    editor = page.locator(".gdg-input")
    editor.fill(text)
    editor.press("Enter")


def click_cell(page, row, column):
    """The table is a canvas, which takes its time to notice where the pointer is."""
    place = {"x": (20, 100)[column], "y": ROW_HEIGHT * (row + 1.5)}
    page.locator(".dvn-scroller").hover(position=place)
    page.wait_for_timeout(100)
    page.locator(".dvn-scroller").click(position=place)
    if column:  # a click on a tick box selects nothing
        expect(cell(page, row, column)).to_have_attribute("aria-selected", "true")


def test_a_lexicon_is_imported_edited_tried_exported_and_undone(page, workspace):
    page.goto("/dictionaries")
    expect(page.get_by_text("No entries yet")).to_be_visible()

    page.get_by_role("tab", name="Import").click()
    lines = [f"瓷器{number}号" for number in range(30)] + ["茶盏", "茶盞", "好|", "青霜釉", "入窑"]
    upload = {"name": "陶瓷.txt", "mimeType": "", "buffer": "\n".join(lines).encode("gb18030")}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_text("Read as Plain list · GB18030")).to_be_visible()
    expect(page.get_by_text("this list changes 0 of the")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("33 accepted, 1 duplicate, 1 rejected")).to_be_visible()
    terms = dictionaries.named(workspace, "陶瓷").id

    page.get_by_role("tab", name="Entries").click()
    page.get_by_label("New entry").fill("明|")
    page.get_by_label("New entry").press("Enter")
    expect(page.get_by_text("A split needs a bar")).to_be_visible()
    expect(page.get_by_label("New entry")).to_have_value("明|")
    page.get_by_label("New entry").fill("明|天")
    page.get_by_label("New entry").press("Enter")
    expect(cell(page, 0, 1)).to_have_text("明|天")
    settle(page)

    # A colleague's entry shifts the rows, unseen; the edit must still reach the right one.
    entries.add(workspace, "陶瓷", [Entry("*釉*")])
    click_cell(page, 1, 1)
    type_in_cell(page, "出窑")
    expect(page.get_by_text("Edited 入窑 → 出窑")).to_be_visible()
    page.get_by_role("button", name="Show the changes").click()
    expect(cell(page, 0, 1)).to_have_text("*釉*")
    settle(page)
    click_cell(page, 3, 1)
    type_in_cell(page, "青霜釉色")
    expect(cell(page, 4, 1)).to_be_focused()
    type_in_cell(page, "茶|杯")
    expect(page.get_by_text("Edited 茶盏 → 茶|杯")).to_be_visible()
    assert entries.listed(workspace, terms)[30:33] == [
        Entry("茶|杯", Kind.SPLIT),
        *map(Entry, ["青霜釉色", "出窑"]),
    ]

    page.get_by_role("button", name="Page 2").click()
    expect(cell(page, 0, 1)).to_have_text("瓷器14号")
    page.get_by_role("searchbox").fill("出窯")
    page.get_by_role("searchbox").press("Enter")
    expect(cell(page, 0, 1)).to_have_text("出窑")
    settle(page)
    click_cell(page, 0, 0)
    page.get_by_role("button", name="Remove ticked entries").click()
    expect(page.get_by_text("No entry matches")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("1 entry")).to_be_visible()

    texts.add(workspace, "diary", [Record("我们明天去学校。", "diary.txt", 1)])
    page.get_by_role("tab", name="Effect").click()
    page.get_by_text("Stored text").click()
    expect(page.get_by_role("combobox", name="Text")).to_be_visible()
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["1", "1 / 1", "1"])

    page.get_by_role("tab", name="Export").click()
    page.get_by_text("jieba").click()
    expect(page.get_by_text("cannot express them: 2, such as 茶|杯")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text(encoding="utf-8").endswith("青霜釉色\n出窑\n*釉*\n")

    page.get_by_role("button", name="Manage").click()
    page.get_by_label("New name").fill("瓷")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_text("Renamed 陶瓷 → 瓷")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Manage").click()
    page.get_by_role("button", name="Delete this dictionary").click()
    expect(page.get_by_text("There is nothing to export")).to_be_visible()
    page.get_by_role("tab", name="History").click()
    expect(page.get_by_text("Added *釉*")).to_be_visible()
    page.get_by_role("tabpanel").get_by_role("button", name="Undo", exact=True).first.click()
    expect(page.get_by_role("switch", name="In use")).to_be_checked()
    assert dictionaries.named(workspace, "瓷").size == 35
