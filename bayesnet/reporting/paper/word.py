"""Word tables in APA style: a number, a title, three rules and a note."""

import io
from typing import Any

from bayesnet.reporting.paper.table import PaperTable

_POINTS = 9
_UPRIGHT, _SIDEWAYS = 52, 72  # ems between the margins of a letter page


def as_word(tables: list[PaperTable]) -> bytes:
    from docx import Document
    from docx.enum.section import WD_ORIENT
    from docx.shared import Inches, Pt

    document, content = Document(), io.BytesIO()
    document.core_properties.author = document.core_properties.comments = ""
    document.styles["Normal"].font.name = "Times New Roman"
    text = document.styles.add_style("Table Text", 1)
    text.base_style, text.font.size = document.styles["Normal"], Pt(_POINTS)
    spacing = text.paragraph_format
    spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(2), Pt(2), 1
    page = document.sections[0]
    page.left_margin = page.right_margin = Inches(1)
    is_wide = max(paper.needs(1).sum() for paper in tables) > _UPRIGHT
    if is_wide:
        page.orientation = WD_ORIENT.LANDSCAPE
        page.page_width, page.page_height = page.page_height, page.page_width
    for number, paper in enumerate(tables, 1):
        for words, style in ((f"Table {number}", "bold"), (paper.title, "italic")):
            heading = document.add_paragraph()
            setattr(heading.add_run(words), style, True)
            heading.paragraph_format.keep_with_next = True
            heading.paragraph_format.space_after = Pt(4)
        _add_table(document, paper, _SIDEWAYS if is_wide else _UPRIGHT, text)
        note = document.add_paragraph(style=text)
        note.add_run("Note. ").italic = True
        note.add_run(paper.note)
        note.paragraph_format.space_after = Pt(24)
    document.save(content)
    return content.getvalue()


def _add_table(document: Any, paper: PaperTable, room: float, style: Any) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Pt

    columns = paper.table.columns
    table = document.add_table(0, len(columns))
    table.autofit = False
    for column, width in zip(table.columns, paper.widths(room), strict=True):
        column.width = Pt(width * _POINTS)
    rows = [tuple(column.heading for column in columns), *paper.table.rows]
    for at, texts in enumerate(rows):
        row = table.add_row()
        flags = row._tr.get_or_add_trPr()
        flags.extend(map(_element, ["cantSplit", *["tblHeader"] * (at == 0)]))
        ruled = ["top", "bottom"] if at == 0 else ["bottom"] * (at == len(rows) - 1)
        for cell, column, text in zip(row.cells, columns, texts, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph.add_run(text)
            paragraph._p.style = style.style_id  # By name, each would search all styles.
            if column.order is not None:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if ruled:
                borders = _element("tcBorders")
                borders.extend(_element(side, val="single", sz="6") for side in ruled)
                cell._tc.get_or_add_tcPr().append(borders)


def _element(name: str, **attributes: str) -> Any:
    """python-docx has no methods for borders or repeated headings."""
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): x for key, x in attributes.items()})
