import re

import docx
import pytest
from playwright.sync_api import expect

from cijie.core.formats.records import Record
from cijie.core.formats.table_writers import write_sheets
from cijie.workbench import texts
from scripts.local_app import settle

pytestmark = pytest.mark.slow


def choose(page, label, option):
    settle(page)
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_doubts_about_uploaded_files_are_settled_in_the_preview(page):
    page.goto("/corpus")
    files = {"菜单.txt": "医院".encode("gbk"), "问答.csv": "q,a\n你好吗,我很好啊\n".encode()}
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    expect(page.get_by_text("the text could be in any of the columns")).to_be_visible()
    expect(page.get_by_text("holds no Chinese when read as UTF-8")).to_be_visible()
    choose(page, "File to preview", "菜单.txt")
    choose(page, "Encoding", "GB18030")
    expect(page.get_by_text("1 line, 2 characters.")).to_be_visible()
    choose(page, "File to preview", "问答.csv")
    choose(page, "Text column", "a")
    expect(page.get_by_text("1 line, 4 characters.")).to_be_visible()
    expect(page.get_by_text("holds no Chinese when read as UTF-8")).to_be_hidden()


def test_all_sheets_and_files_of_one_name_are_stored_apart(page, workspace):
    page.goto("/corpus")
    book = write_sheets({"一班": (["text"], [["你好"]]), "二班": (["text"], [["再见"]])})
    files = [("a.xlsx", book), ("a.txt", "早上好".encode()), ("a.txt", "晚上好".encode())]
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files]
    )
    expect(page.get_by_text("and not '二班'. Choose which to read.")).to_be_visible()
    choose(page, "File to preview", "a (2).txt")
    choose(page, "File to preview", "a.xlsx")
    choose(page, "Sheet", "All sheets")
    expect(page.get_by_text("2 lines, 4 characters.")).to_be_visible()
    page.get_by_role("button", name="Save the text").click()
    expect(page.get_by_text("4 lines · 10 characters")).to_be_visible()
    records = texts.records(workspace, texts.listed(workspace)[0])
    assert {record.source for record in records} == {"a.xlsx", "a.txt", "a (2).txt"}


def test_an_imports_header_is_chosen_and_its_report_is_in_the_visitors_language(page):
    page.goto("/dictionaries?lang=zh")
    page.get_by_role("tab", name="导入").click()
    upload = {"name": "a.csv", "mimeType": "", "buffer": "旧称\n茶碗\n".encode()}
    page.locator("input[type=file]").set_input_files(upload)
    choose(page, "表头", "第 1 行")
    expect(page.locator("td", has_text="按表头读取。")).to_be_attached()
    page.get_by_role("button", name="导入", exact=True).click()
    expect(page.get_by_role("button", name="下载报告")).to_be_visible()
    report = download(page, "下载报告").read_text("utf-8-sig")
    assert "按表头读取。" in report
    assert not re.search("[A-Za-z]", report)


def download(page, name):
    settle(page)
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    return started.value.path()


def test_the_grid_downloads_as_it_is_shown_and_in_its_language(page):
    page.goto("/?text=王小明来了&criteria=AS,MSRA,PKU&fold=1&reference=PKU&lang=zh")
    expect(page.get_by_role("rowheader")).to_have_count(2)
    legend = page.locator(".legend .item").all_inner_texts()
    page.get_by_role("button", name="导出").click()
    document = docx.Document(download(page, "Word"))
    grid, key = ([[cell.text for cell in row.cells] for row in t.rows] for t in document.tables)
    assert [row[:2] for row in grid[:2]] == [["AS, MSRA", "王小明"], ["PKU · 参照", "王"]]
    assert [row[-1] for row in key] == legend
    assert any("模型：lstm" in paragraph.text for paragraph in document.paragraphs)


def test_streamlits_own_words_follow_the_language_and_a_users_text_does_not(page, workspace):
    text = texts.add(
        workspace, "No results", [Record("昨天下午我们买了两个苹果，大家都说好。")] * 3
    )
    page.goto("/?lang=zh")
    page.get_by_role("textbox").press("a")
    expect(page.get_by_test_id("InputInstructions")).to_have_text("按回车确认")
    page.goto(f"/corpus?text={text.id}&lang=zh")
    page.get_by_role("combobox", name="文本").click()
    expect(page.get_by_role("option", name="No results")).to_be_visible()
    page.keyboard.type("zzz")
    expect(page.get_by_role("listbox")).to_have_text("没有匹配项")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="分析").click()
    assert download(page, "CSV").read_text("utf-8-sig").startswith("字串,类型,频次,")
    page.get_by_role("button", name="主菜单").click()
    expect(page.get_by_test_id("stMainMenuList")).to_contain_text("深色")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="English").click()
    expect(page.get_by_role("button", name="Main menu")).to_be_visible()
    assert download(page, "CSV").read_text("utf-8-sig").startswith("string,kind,frequency,")

    page.set_viewport_size({"width": 390, "height": 800})
    for side in ("left", "right"):
        context = page.locator(f".cijie-concordance td.{side}").first
        page.wait_for_function("cell => cell.clientWidth > 100", arg=context.element_handle())
