"""What every LaTeX export needs: fonts for Chinese, and text that stays text."""

from pathlib import Path

import regex

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    # Braces keep these from being read as an option of the line end before them.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        "-": "-{}",  # or two of them become a dash
        "≈": r"$\approx$",
    }
)
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_CHINESE = regex.compile("[\u4e00-\u9fff、。《》「」『』【】“”‘’…—！-～]")


def latex_preamble() -> str:
    return Path(__file__).with_name("preamble.tex").read_text(encoding="utf-8")


def escape(text: str) -> str:
    """TeX drops in silence what its font lacks, such as ① and Ⅲ, so those must look for a font."""
    clusters = (_INVISIBLE.sub("", cluster) for cluster in regex.findall(r"\X", text))
    return "".join(map(_escape_cluster, clusters))


def _escape_cluster(cluster: str) -> str:
    if cluster.isascii() or cluster == "≈":
        return cluster.translate(_ESCAPES)
    # Every Chinese font has GB 2312.
    if _CHINESE.fullmatch(cluster) and cluster.encode("gb2312", "ignore"):
        return cluster
    if not any(c.isascii() and not c.isalnum() for c in cluster):
        return rf"\glyph{{{cluster}}}"
    return "".join(map(_escape_cluster, cluster))  # a mark on a character that TeX would obey
