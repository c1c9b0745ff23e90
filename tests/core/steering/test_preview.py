from pathlib import Path

import jieba
import pytest

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.errors import CijieError
from cijie.core.steering.preview import SAMPLE_CHARACTERS, ListPreview, preview_list


def test_a_general_lexicon_changes_many_words_and_a_glossary_none(lstm):
    lines = Path(jieba.__file__).with_name("dict.txt").read_text(encoding="utf-8").splitlines()
    general = preview_list(lstm, (Entry(line.split()[0]) for line in lines[::2]), "PKU")
    glossary = preview_list(lstm, [Entry("青霜釉"), Entry("星环协议", Kind.FORCE)], "PKU")
    assert general.is_many
    assert glossary == ListPreview(general.words, 0, [])


def test_her_own_text_is_counted_by_the_words_that_change(lstm):
    lines = ["我们明天去学校。", "", "没有别的事。", "他明天去。"]
    found = preview_list(lstm, [Entry("天去", Kind.FORCE)], "PKU", lines)
    assert (found.changed, found.examples) == (4, [(("明天", "去"), ("明", "天去"))])
    assert not found.is_many


def test_a_long_sample_is_cut_short_and_an_empty_one_refused(lstm):
    assert preview_list(lstm, [], "PKU", ["word "] * SAMPLE_CHARACTERS).words == 3_334
    with pytest.raises(CijieError, match="sample text is empty"):
        preview_list(lstm, [], "PKU", [" ", ""])
