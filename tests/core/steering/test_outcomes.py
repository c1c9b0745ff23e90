from hypothesis import given, settings
from hypothesis import strategies as st

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine
from cijie.core.steering.effects import ChangedStretch, measure_effect
from cijie.core.steering.outcomes import Verdict, changed_words, explain, look_up
from cijie.core.text.alignment import align


def rows(text, **cuts):
    return {name: align(text, words.split()) for name, words in cuts.items()}


def test_each_entry_gets_a_verdict_for_each_row():
    text = "他在学校园艺社做startup"
    plain = rows(text, PKU="他 在 学校 园艺 社 做 startup", UD="他 在 学 校园 艺 社 做 startup")
    after = rows(text, PKU="他 在 学校 园艺社 做 startup", UD="他 在 学 校 园艺社 做 startup")
    club = Entry("園藝社", Kind.FORCE)
    entries = [club, Entry("校园", Kind.FORCE), Entry("学校"), Entry("art", Kind.FORCE)]
    entries.append(Entry("他|在", Kind.SPLIT, frozenset({"UD"})))

    outcomes = explain([Dictionary(entries)], after, plain)

    assert [(o.entry.text, o.verdict, o.criteria, o.rival) for o in outcomes] == [
        ("他|在", Verdict.AGREED, ("UD",), None),
        ("他|在", Verdict.OTHER_CRITERION, ("PKU",), None),
        ("学校", Verdict.AGREED, ("PKU",), None),
        ("学校", Verdict.DECLINED, ("UD",), None),
        ("校园", Verdict.OVERRIDDEN, ("PKU", "UD"), club),
        ("園藝社", Verdict.CHANGED, ("PKU", "UD"), None),
        ("art", Verdict.INSIDE_UNIT, ("PKU", "UD"), None),
    ]
    assert changed_words(plain["UD"], after["UD"]) == [(3, 4), (4, 7)]


def test_a_word_that_did_not_fire_says_why():
    text = "青霜釉和茶\x7f盏"
    cut = rows(text, PKU="青霜 釉 和 茶 \x7f 盏")
    dictionaries = [Dictionary([Entry("青霜\x08釉"), Entry("茶盏"), Entry("入窑")])]

    def why(word):
        return [(o.verdict, o.span, o.character) for o in look_up(dictionaries, word, cut, cut)]

    assert why("青霜釉") == [(Verdict.INVISIBLE_IN_ENTRY, (0, 3), "U+0008")]
    assert why("茶盞") == [(Verdict.INVISIBLE_IN_TEXT, (4, 7), "U+007F")]
    assert why("入窑") == [(Verdict.ABSENT, None, "")]
    assert why("下周") == []


def test_an_entry_is_found_through_invisible_characters_on_either_side():
    text = "青霜釉很好\u00ad吃"
    cut = rows(text, PKU="青霜釉 很 好\u00ad 吃")
    outcomes = explain([Dictionary([Entry("青霜\u200b釉"), Entry("好|吃", Kind.SPLIT)])], cut, cut)
    assert [(o.verdict, o.span) for o in outcomes] == [
        (Verdict.AGREED, (0, 3)),
        (Verdict.AGREED, (4, 7)),
    ]


KINDS = st.sampled_from([Kind.SUGGEST, Kind.FORCE])
ENTRIES = st.one_of(
    st.builds(Entry, st.text("好吃a 1", min_size=1, max_size=3).map(str.strip).filter(bool), KINDS),
    st.builds(Entry, st.sampled_from(["好|吃", "吃|好好", "好|a", "a|1|好"]), st.just(Kind.SPLIT)),
)


@settings(max_examples=60)
@given(st.lists(ENTRIES, min_size=3, max_size=10), st.text("好好吃吃a 1.\u200b", max_size=20))
def test_a_binding_entry_holds_or_names_what_stopped_it(lstm, entries, text):
    engine = Engine(lstm, [Dictionary(entries)])
    after, plain = engine.compare(text, "PKU"), Engine(lstm).compare(text, "PKU")
    for outcome in explain(engine.dictionaries, after, plain):
        assert outcome.verdict is not Verdict.DECLINED or outcome.entry.kind is Kind.SUGGEST
        assert (outcome.verdict is Verdict.OVERRIDDEN) == (outcome.rival in entries)
    assert measure_effect(engine, [text], "PKU").sentences_changed == (after != plain)


def test_the_effect_counts_hits_changed_sentences_and_broken_words(lstm):
    harmful, idle = Entry("天去", Kind.FORCE), Entry("学校", Kind.FORCE)
    lines = ["我们明天去学校。", "", "没有别的事。", "学校很大。", "我们明天去学校。"]

    effect = measure_effect(Engine(lstm, [Dictionary([idle, harmful])]), lines, "PKU")

    assert (effect.hits, effect.sentences_changed, effect.sentences) == (5, 2, 4)
    assert effect.broken == {"明天": 2}
    assert [(e, t.hits, t.held, t.changed, t.broken) for e, t in effect.ranked()] == [
        (harmful, 2, 2, 2, {"明天": 2}),
        (idle, 3, 3, 0, {}),
    ]
    assert effect.examples[1] == ChangedStretch(5, "我们", ["明天", "去"], ["明", "天去"], "学校。")
