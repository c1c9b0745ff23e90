import re
from urllib.parse import parse_qs, urlencode, urlsplit

from playwright.sync_api import expect

from cijie.core.criteria import BUILT_IN, label
from cijie.core.engine import Engine
from scripts.local_app import settle

SENTENCE = "𠮷家🍜面馆在2021年5月请来两位科学家，一起研究新的做法。"


def read_grid(page):
    """Each drawn row's words, by its first name, across all blocks."""
    return page.locator(".blocks").evaluate("""blocks => {
        const rows = {};
        for (const row of blocks.querySelectorAll("[role=row]")) {
            const words = [...row.querySelectorAll("[role=cell]:not(.continued)")];
            const name = row.querySelector(".name").textContent;
            (rows[name] ??= []).push(...words.map(word => word.ariaLabel));
        }
        return rows;
    }""")


def enter(page, text):
    page.get_by_label("Chinese text").fill(text)
    page.get_by_label("Chinese text").press("Enter")


def character(page, row, column):
    return page.locator(f'[data-row="{row}"] [data-column="{column}"]')


def drag(page, row, first, last):
    character(page, row, first).hover()
    page.mouse.down()
    character(page, row, last).hover()
    page.mouse.up()


def query(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def test_a_typed_sentence_gives_eleven_aligned_rows(new_page, server, lstm):
    page = new_page(server, permissions=["clipboard-read", "clipboard-write"])
    page.goto("/")
    expect(page.get_by_role("row")).to_have_count(11)
    expect(page.get_by_text("output of the lstm model")).to_be_visible()

    enter(page, SENTENCE)
    expect(character(page, 0, 0)).to_have_text("𠮷")
    rows = Engine(lstm).compare(SENTENCE)
    assert read_grid(page) == {label(name): row.words for name, row in rows.items()}
    assert list(read_grid(page)) == [*BUILT_IN, "[UNC]"]
    assert len({character(page, row, 9).bounding_box()["x"] for row in range(11)}) == 1
    expect(page.get_by_role("rowheader").nth(10)).to_contain_text("≈")
    expect(page.locator(".dispute").first).to_be_visible()

    pku = BUILT_IN.index("PKU")
    page.locator(f'[data-row="{pku}"]').get_by_role("cell", name="研究", exact=True).hover()
    whole = lstm.lexicon.evidence(["研究"], "PKU")["研究"].whole
    expect(page.locator(".panel")).to_contain_text("% confidence")
    expect(page.locator(".panel .grade")).to_have_text("attested")
    expect(page.locator(".panel .reason")).to_contain_text(
        f"PKU has 研究 as a word {whole:,} times"
    )
    expect(page.locator(".panel td").first).to_have_text(f"{whole:,}")
    page.get_by_role("button", name="Copy PKU").first.click()
    assert page.evaluate("navigator.clipboard.readText()") == str(rows["PKU"])

    page.get_by_role("button", name="PKU", exact=True).first.click()
    expect(page.get_by_text("not a word in PKU")).to_be_visible()
    page.get_by_text("Fold identical rows").click()
    page.wait_for_url(re.compile("fold=1"))
    assert query(page) == {"text": SENTENCE, "reference": "PKU", "fold": "1"}
    page.set_viewport_size({"width": 768, "height": 1000})
    page.reload()
    readings = len(set(rows.values()))
    expect(page.get_by_text(f"{readings} different readings")).to_be_visible()
    expect(page.get_by_role("table").nth(1).get_by_role("row")).to_have_count(readings)
    assert read_grid(page)["AS"] == rows["AS"].words

    enter(page, " ")
    expect(page.get_by_text("Type a Chinese sentence above")).to_be_visible()
    enter(page, "字" * 5000)
    expect(page.get_by_text("This text has 5,000 characters")).to_be_visible()
    assert "text" not in query(page)


def test_the_interface_follows_the_browser_and_can_be_switched(new_page, server):
    page = new_page(server, locale="zh-TW")
    page.goto("/?criteria=msra,nonesuch,unc")
    expect(page.get_by_role("heading", name="词的边界在哪里？")).to_be_visible()
    expect(page.get_by_role("row")).to_have_count(2)
    expect(page.locator("html")).to_have_attribute("lang", "zh")
    page.get_by_role("button", name="English").click()
    expect(page.locator("html")).to_have_attribute("lang", "en")
    page.get_by_role("button", name="Idioms").click()
    expect(page.get_by_label("Chinese text")).to_have_value(re.compile("百闻不如一见"))
    page.get_by_text("繁體").click()
    expect(page.get_by_label("Chinese text")).to_have_value(re.compile("百聞不如一見"))
    page.go_back()
    expect(page.get_by_label("Chinese text")).to_have_value(re.compile("百闻不如一见"))
    page.get_by_text("The criteria").click()
    expect(page.get_by_text("Peking University · People's Daily")).to_be_visible()
    assert query(page)["lang"] == "en"

    # The Enter that picks a candidate in an input method is not the Enter that submits.
    box = page.get_by_label("Chinese text")
    box.fill("你好")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "ma", "selectionStart": 2, "selectionEnd": 2})
    keyboard.send(
        "Input.dispatchKeyEvent", {"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    keyboard.send("Input.insertText", {"text": "吗"})
    page.wait_for_timeout(500)
    settle(page)
    assert "百闻" in query(page)["text"]
    box.press("Enter")
    expect(character(page, 0, 2)).to_have_text("吗")


def test_entries_made_in_the_grid_take_effect_and_say_what_they_did(page):
    page.goto("/?" + urlencode({"text": "𠮷家的星环协议很好吃，我们的学校很大。"}))
    expect(page.get_by_role("row")).to_have_count(11)

    # No model takes 们的学 for a word, so the suggestion must be declined.
    drag(page, 0, 12, 14)
    page.get_by_role("button", name="Suggest").click()
    expect(page.get_by_text("The suggestion 们的学 did not take")).to_be_visible()
    page.get_by_role("button", name="Force it").click()
    expect(page.locator(".word.changed", has_text="们的学")).to_have_count(11)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("The suggestion 们的学 did not take")).to_be_visible()
    page.get_by_role("button", name="Remove").click()
    expect(page.locator(".word.changed")).to_have_count(0)

    # Three in a row by keyboard, with no wait for the server between them.
    page.locator(".blocks").focus()
    right, select = ["ArrowRight"], ["Shift+ArrowRight"]
    keys = ["Home", *select * 2, "f", *right, *select * 3, "f", *right * 8, *select, "x"]
    for key in keys:
        page.keyboard.press(key)
    expect(page.get_by_text("学|校 changed the cut")).to_be_visible()
    page.get_by_role("link", name="Corpus").click()
    expect(page.get_by_label("Chinese text")).to_have_count(0)
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_role("row")).to_have_count(11)
    assert all({"𠮷家的", "星环协议", "校"} <= set(words) for words in read_grid(page).values())

    awkward = "*a* :smile: $x$ www.a.cn a@b.cn -> <i>[l](u)`c`"
    page.get_by_text("Why did an entry not fire?").click()
    for word, answer in [
        ("星環協議", "星环协议 changed"),
        (awkward, f"switched on has {awkward}."),
    ]:
        page.get_by_label("A word from your dictionary").fill(word)
        page.keyboard.press("Enter")
        expect(page.get_by_role("group").get_by_text(answer)).to_be_visible()
    expect(page.get_by_role("group").get_by_role("link")).to_have_count(0)


def test_jieba_and_a_pasted_answer_join_the_grid_and_the_tree_and_the_link(page):
    page.goto("/?text=江泽民来了，大家很高兴&criteria=PKU,MSRA")
    expect(page.get_by_role("row")).to_have_count(2)
    settle(page)
    page.get_by_role("button", name="Add a row").click()
    page.get_by_role("button", name="jieba").click()
    expect(page.get_by_text("jieba is closest to MSRA")).to_be_visible()
    answer = page.get_by_label("Words of a colleague")
    for words, reply in [
        ("今天/下雨", "The texts differ"),
        ("好的：\n江/泽民来/了/,/大家/很/高兴", "LLM differs from the text in 1 place"),
    ]:
        settle(page)
        answer.fill(words)
        page.get_by_role("button", name="Add the row").click()
        expect(page.get_by_text(reply)).to_be_visible()
    settle(page)
    page.get_by_text("How the words nest").click()
    expect(page).to_have_url(re.compile("tree=1"))
    page.reload()
    expect(page.locator(".trees svg").first).to_contain_text("crossing")
    assert read_grid(page)["LLM"] == ["江", "泽民来", "了", "，", "大家", "很", "高兴"]
