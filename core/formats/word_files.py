"""The paragraphs of a Word file, and which of its other parts hold text."""

from typing import IO

from cijie.core.errors import CijieWarning
from cijie.core.formats.limits import archive_members, damaged
from cijie.core.formats.records import Record

# Tables count, text boxes do not. Tracked changes are taken as accepted; ruby is left out.
_PARAGRAPHS = ".//w:p[not(ancestor::w:txbxContent)]"
_RUNS = (
    ".//w:r[not(ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom"
    " or ancestor::w:rt)]"
)
_WORDS = "string(.//*[local-name()='t'][normalize-space()])"
_IN_BODY = {
    ".//w:txbxContent//w:t": CijieWarning("text boxes"),
    ".//w:rt//w:t": CijieWarning("ruby"),
    ".//m:t": CijieWarning("equations"),
}
# By the last word of the part's relationship to the document.
_APART = {
    "footnotes": CijieWarning("footnotes"),
    "endnotes": CijieWarning("endnotes"),
    "comments": CijieWarning("comments"),
    "header": CijieWarning("page headers"),
    "footer": CijieWarning("page footers"),
    "diagramData": CijieWarning("diagrams"),
}


def read_docx(name: str, file: IO[bytes], notices: list[CijieWarning]) -> list[Record]:
    """A record's line is the number of its paragraph."""
    import docx
    from docx.oxml.parser import parse_xml

    archive_members(name, file)
    try:
        document = docx.Document(file)
        body = document.element.body
        texts = ["".join(r.text for r in p.xpath(_RUNS)) for p in body.xpath(_PARAGRAPHS)]
        unread = [part for path, part in _IN_BODY.items() if body.xpath(path)]
        for link in document.part.rels.values():
            part = _APART.get(link.reltype.rpartition("/")[2])
            if part and part not in unread and parse_xml(link.target_part.blob).xpath(_WORDS):
                unread.append(part)
    except Exception as error:  # python-docx lets the errors of every parser below it through
        raise damaged(name) from error
    notices += (
        CijieWarning("{file}: the text in its {part} is left out.", file=name, part=part)
        for part in unread
    )
    return [Record(line, name, n) for n, text in enumerate(texts, 1) for line in text.split("\n")]
