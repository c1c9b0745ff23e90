from benchmarks.audit import count_found, plant
from cijie.core.formats.reading import read_segmented
from cijie.core.gold.audit import audit

CLEAN = (
    "我们 喜欢 这 本 书 。",
    "今天 天气 很 好 。",
    "他 在 北京 工作 。",
    "我们 在 学校 学习 。",
)


def test_mistakes_lead_the_list_with_the_lines_that_disagree(engine, gold):
    result = audit(gold(*CLEAN, "明天 我 们 去 上海 。", "她 是我 的 老师 。"), engine, "ctb6")
    found = {one.string: one for one in result.findings[:2]}
    split, joined = found["我们"], found["是我"]
    assert (split.line, split.start, split.end, split.other_lines) == (5, 2, 4, (1, 4))
    assert split.is_contradicted
    assert (joined.line, joined.other, joined.other_lines) == (6, ("是", "我"), ())


def test_a_string_that_straddles_other_words_is_no_finding(engine, gold):
    assert audit(gold("他 的确 来 了 。", "这个 目的 确实 很 好 。"), engine, "PKU").findings == []


def test_a_gold_with_no_gap_has_no_finding(engine, gold):
    result = audit(gold("好", "a b"), engine)
    assert result.findings == []
    assert result.to_frame().empty


def test_nine_in_ten_planted_errors_come_first(engine, shared):
    gold = dict(enumerate(read_segmented(shared / "corpora/MSRA/dev.txt")))
    planted = plant(gold, only_han=False)
    result = audit(gold, engine)
    first = [(one.line, one.start, one.end) for one in result.findings[: len(planted) * 4 // 3]]
    assert result.criterion == "MSRA"
    assert count_found(planted, first) >= 0.9 * len(planted)


def test_a_corpus_that_contradicts_itself_is_found_out(engine, shared):
    parts = (read_segmented(shared / f"corpora/ZX/{split}.txt") for split in ("train", "dev"))
    gold = dict(enumerate(sentence for part in parts for sentence in part[:800]))
    leaders = {group[0].string: group[0] for group in audit(gold, engine).groups[:20]}
    assert leaders["心里"].other_lines
