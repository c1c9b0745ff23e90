import docx
from playwright.sync_api import expect

from scripts.local_app import settle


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


def test_the_grid_downloads_as_a_word_table_that_names_the_model(page):
    page.goto("/?text=我们喜欢学习")
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Word").click()
    document = docx.Document(download.value.path())
    assert [cell.text for cell in document.tables[0].rows[0].cells[1:3]] == ["我们", "我们"]
    assert any("Model: lstm" in paragraph.text for paragraph in document.paragraphs)
