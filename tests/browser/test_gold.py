from playwright.sync_api import expect

from scripts.local_app import settle

GOLD = (
    "我们/r 喜欢/v 书/n 。/w\r\n明天/t 我/r 们/k 去/v 上海/ns 。/w\r\n王/nr 建华/nr 来/v 了/y\r\n"
)


def upload(page, address):
    page.goto(address)
    file = {"name": "mine.txt", "mimeType": "text/plain", "buffer": GOLD.encode()}
    page.locator("input[type=file]").set_input_files(file)


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.suggested_filename, download.value.path().read_bytes().decode()


def test_a_finding_opens_in_the_editor_and_the_file_comes_back_corrected(page):
    upload(page, "/gold?criterion=PKU")
    page.get_by_role("button", name="Find mistakes").click()
    page.get_by_role("button", name="Open line 2 in the editor").click()
    expect(page.locator(".note")).to_have_value("我 | 们 → 我们 ?")
    box = page.locator(".character", has_text="们").bounding_box()
    page.mouse.click(box["x"] + 2, box["y"] + box["height"] / 2)
    page.keyboard.press("Enter")
    expect(page.locator(".progress")).to_contain_text("1 ")
    expect(page.locator(".saving")).to_have_text("Saved")
    page.get_by_role("link", name="Gold", exact=True).click()
    corrected = GOLD.replace("我/r 们/k", "我们/UNK")
    assert downloaded(page, "Corrected gold") == ("mine-audit.txt", corrected)

    page.get_by_role("link", name="Annotate").click()
    page.get_by_role("tab", name="Consistency").click()
    settle(page)
    page.get_by_role("button", name="Audit my finished sentences").click()
    expect(page.get_by_text("Nothing speaks against these cuts.")).to_be_visible()


def test_a_gold_is_converted_in_its_own_format(page):
    upload(page, "/gold?section=convert&from=PKU&to=CTB6")
    page.get_by_role("button", name="Convert the gold").click()
    expect(page.get_by_text("New words with no tag: 1.")).to_be_visible()
    converted = GOLD.replace("王/nr 建华/nr", "王建华/UNK")
    assert downloaded(page, "Converted gold") == ("mine-CTB6.txt", converted)


def test_a_tagged_file_changes_format_and_what_is_lost_is_named(page):
    page.goto("/gold?section=format&as=text")
    tagged = {"name": "a.txt", "mimeType": "text/plain", "buffer": "她/r 来/v 了/y\n".encode()}
    page.locator("input[type=file]").set_input_files(tagged)
    expect(page.get_by_text("which are left out: tags.")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").last.click()
    assert download.value.path().read_text(encoding="utf-8") == "她 来 了\n"
