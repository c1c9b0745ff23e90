"""What every Word export starts from: an A4 page with fonts for Chinese."""

import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from docx.document import Document


def blank_document(title: str, points: float) -> "Document":
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls, qn
    from docx.shared import Mm, Pt

    document = docx.Document()
    document.core_properties.title, document.core_properties.author = title, "Cijie"
    document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(20)
    style = document.styles["Normal"]
    style.font.name, style.font.size = "Times New Roman", Pt(points)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), "SimSun")
    style.element.rPr.append(parse_xml(f'<w:lang {nsdecls("w")} w:eastAsia="zh-CN"/>'))
    style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(1)
    style.paragraph_format.line_spacing = 1
    return document


def document_bytes(document: "Document") -> bytes:
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
