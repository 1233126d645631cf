"""Long tables with booktabs' rules, to be input into a manuscript."""

import re

import pandas as pd

from bayesnet.reporting.paper.table import PaperTable

_PREAMBLE = "% Needs \\usepackage{array, booktabs, longtable, pdflscape}\n"
_UPRIGHT, _SIDEWAYS = 41, 65  # ems of \footnotesize across the article class's page
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*`"}  # which would join the command or letter before
    | {
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''",
        "\N{MINUS SIGN}": "$-$", "\u2264": r"$\leq$", "\u2265": r"$\geq$", "\N{EN DASH}": "--",
        "\N{NO-BREAK SPACE}": "~",
    }
)  # fmt: skip


def as_latex(tables: list[PaperTable]) -> bytes:
    return (_PREAMBLE + "\n".join(map(_table, tables))).encode()


def _table(paper: PaperTable) -> str:
    columns, is_wide = paper.table.columns, paper.needs(1).sum() > _UPRIGHT
    widths = paper.widths(_SIDEWAYS if is_wide else _UPRIGHT)
    formats = (
        rf">{{\ragged{'right' if column.order is None else 'left'}\arraybackslash}}"
        rf"p{{\dimexpr {int(1000 * share) / 1000}\linewidth - 2\tabcolsep\relax}}"
        for column, share in zip(columns, widths / widths.sum(), strict=True)
    )
    frame = pd.DataFrame(paper.table.rows, columns=[column.heading for column in columns])
    body = (
        frame.style.hide()
        .format(_escaped)
        .format_index(_escaped, axis=1)
        .to_latex(
            column_format="".join(formats), environment="longtable", hrules=True,
            caption=_escaped(paper.title), label=f"tab:{paper.name}",
        )
    )  # fmt: skip
    text = (
        "{\\footnotesize\\setlength{\\tabcolsep}{4pt}\\renewcommand{\\arraystretch}{1.2}\n"
        "\\setlength{\\LTcapwidth}{\\linewidth}\\setlength{\\LTpost}{3pt}\n"
        f"{body}\\noindent\\textit{{Note.}} {_escaped(paper.note)}\\par}}\n"
    )
    return f"\\begin{{landscape}}\n{text}\\end{{landscape}}\n" if is_wide else text


def _escaped(text: str) -> str:
    """Hyphens are kept apart, since two would make a dash."""
    return "{}".join(part.translate(_ESCAPES) for part in re.split("(?<=-)(?=-)", text))
