import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie.core.engine import Engine
from cijie.core.formats.provenance import Provenance
from cijie.core.nesting.brackets import brackets
from cijie.core.nesting.export import TreeOutput, export_nesting
from cijie.core.nesting.extremes import COARSEST, FINEST, extreme_cut
from cijie.core.nesting.tree import nest
from cijie.core.text.alignment import align
from cijie.core.text.segmentation import Segmentation


def rows_of(**cuts):
    return {name: align(words.replace(" ", ""), words.split()) for name, words in cuts.items()}


NESTED = rows_of(A="市立图书馆 好", B="市立 图书馆 好", C="市立 图书 馆 好", UNC="市 立图 书馆好")
CROSSING = rows_of(A="研究 生命", B="研究生 命", C="研究 生 命")
AWKWARD = rows_of(**{"<i>&": "a]_% {①$ \\,=", "x y": "a] _%{① $\\,=", "B": "a]_%{①$\\,="})


def every_node(nodes):
    for node in nodes:
        yield node
        for division in node.divisions:
            yield from every_node(division.parts)


def test_words_lie_inside_each_other_and_unc_has_no_say():
    assert brackets(nest(NESTED)) == "[市立 [图书 馆]] 好"
    assert brackets(nest(NESTED), labelled=True) == "[A [B,C 市立] [B [C 图书] [C 馆]]] [A,B,C 好]"
    assert str(extreme_cut(FINEST, NESTED)) == "市立 图书 馆 好"
    assert str(extreme_cut(COARSEST, NESTED)) == "市立图书馆 好"


def test_readings_that_cross_stand_side_by_side():
    assert brackets(nest(CROSSING)) == "{研究 [生 命] | 研究生 命}"
    (tree,) = nest(CROSSING).trees
    assert (tree.rows, [division.rows for division in tree.divisions]) == ([], [["A", "C"], ["B"]])


def test_brackets_in_the_text_are_escaped():
    assert brackets(nest(rows_of(A="[好|", B="[ 好 |"))) == r"[\[ 好 \|]"


@given(st.lists(st.sets(st.integers(1, 7)), min_size=1, max_size=5))
def test_every_word_of_every_row_is_in_the_tree_once(cuts):
    text = "一二三 四五六 七八"
    packed, rows = text.replace(" ", ""), {}
    for name, own in enumerate(map(sorted, cuts)):
        words = [packed[a:b] for a, b in zip([0, *own], [*own, None], strict=True)]
        rows[str(name)] = align(text, words)
    nesting = nest(rows)
    for name, row in rows.items():
        found = [(node.start, node.end) for node in every_node(nesting.trees) if name in node.rows]
        assert tuple(found) == row.spans
    coarsest, finest = extreme_cut(COARSEST, rows), extreme_cut(FINEST, rows)
    assert coarsest == Segmentation(text, [(tree.start, tree.end) for tree in nesting.trees])
    assert finest == Segmentation(text, finest.spans)
    assert len(finest) == len(set().union(*cuts)) + 1


def test_the_standards_cut_a_long_name_from_coarse_to_fine(lstm):
    rows = Engine(lstm).compare("中华人民共和国国家自然科学基金委员会")
    nodes = {node.text: node for node in every_node(nest(rows).trees)}
    assert "UD" in nodes["委员"].rows
    assert "PKU" in nodes["委员会"].rows


@pytest.mark.parametrize("rows", [CROSSING, AWKWARD])
def test_svg_holds_every_word_as_text_and_dashes_what_crosses(rows):
    data = export_nesting(TreeOutput.SVG, nest(rows), [Provenance("lstm")])
    texts = [text.text for text in ElementTree.fromstring(data).iterfind(".//{*}text")]
    assert {word for row in rows.values() for word in row.words} <= set(texts)
    assert "Model: lstm." in " ".join(texts)
    assert data.count(b'stroke-dasharray="4 3"') == 2


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs XeLaTeX")
def test_forest_compiles_whatever_the_text_and_the_names(tmp_path):
    data = export_nesting(TreeOutput.LATEX, nest(AWKWARD), [Provenance("lstm")])
    (tmp_path / "tree.tex").write_bytes(data)
    command = ["xelatex", "-interaction=nonstopmode", "-halt-on-error", "-no-pdf", "tree.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-2000:]
    assert "Missing character" not in (tmp_path / "tree.log").read_text()
