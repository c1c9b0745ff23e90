"""What to cite for each criterion: its guidelines, or else the paper that presents its corpus."""

from cijie.webapp.i18n import mark, t

_GUIDELINES = mark("Guidelines: {work}")
_LATER = mark("Guidelines, in a version later than this corpus: {work}")
_CORPUS_ONLY = mark("We could verify no published guidelines. For the corpus, see {work}")

_WORKS = {
    "AS": (
        _GUIDELINES,
        "Huang, Chen, Chen and Chang (1997), *Segmentation Standard for Chinese Natural Language "
        "Processing*. Computational Linguistics and Chinese Language Processing 2(2), 47–62.",
    ),
    "CITYU": (
        _CORPUS_ONLY,
        "Emerson (2005), *The Second International Chinese Word Segmentation Bakeoff*. Fourth "
        "SIGHAN Workshop on Chinese Language Processing.",
    ),
    "CNC": (_CORPUS_ONLY, "<http://corpus.zhonghuayuwen.org/>."),
    "CTB6": (
        _GUIDELINES,
        "Xia (2000), [*The Segmentation Guidelines for the Penn Chinese Treebank (3.0)*]"
        "(https://repository.upenn.edu/ircs_reports/37). Technical Report IRCS-00-06.",
    ),
    "MSRA": (
        _LATER,
        "Huang, Li and Zhu (2006), *Tokenization Guidelines of Chinese Text* (中文文本标注规范), "
        "v5.0. Microsoft Research Asia.",
    ),
    "PKU": (
        _GUIDELINES,
        "Yu, Duan, Zhu, Swen and Chang (2003), *Specification for Corpus Processing at Peking "
        "University: Word Segmentation, POS Tagging and Phonetic Notation*. Journal of Chinese "
        "Language and Computing 13(2), 121–158.",
    ),
    "SXU": (
        _CORPUS_ONLY,
        "Jin and Chen (2008), *The Fourth International Chinese Language Processing Bakeoff*. "
        "Sixth SIGHAN Workshop on Chinese Language Processing.",
    ),
    "UD": (
        mark("Today's guidelines, which this early release may not follow: {work}"),
        "[*UD for Chinese*](https://universaldependencies.org/zh/index.html).",
    ),
    "WTB": (
        _CORPUS_ONLY,
        "Wang, Kong, Mazaitis and Cohen (2014), *Dependency Parsing for Weibo: An Efficient "
        "Probabilistic Logic Programming Approach*. EMNLP, 1152–1158.",
    ),
    "ZX": (
        _CORPUS_ONLY,
        "Zhang, Zhang, Che and Liu (2014), *Type-Supervised Domain Adaptation for Joint "
        "Segmentation and POS-Tagging*. EACL, 588–597.",
    ),
}


def citation(criterion: str) -> str:
    """In Markdown."""
    template, work = _WORKS[criterion]
    return t(template, work=work)
