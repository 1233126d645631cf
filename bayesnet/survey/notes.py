"""How the items were read, in a few sentences that cover them all."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from bayesnet.phrases import counted
from bayesnet.survey.codebook import TICK_LIST, Codebook
from bayesnet.survey.coded import Coded
from bayesnet.survey.sample import Note, NoteKind
from bayesnet.survey.text import listed, quoted, tidy

_ORDERS: dict[str, tuple[NoteKind, str]] = {
    "words": ("read", "Text answers were put in scale order, low to high"),
    "codes": ("read", "Labelled answers keep the order of their codes, low to high"),
    "assumed": ("caution", "These labels are not a known scale, so their codes gave the order"),
    "reordered": ("recoded", "The stored order was not the scale's, so the words gave the order"),
    "alphabet": ("read", "Of two answers with no known order, the later in the alphabet is high"),
}


def left_out_note(left_out: Mapping[str, str]) -> list[Note]:
    by_role = defaultdict(list)
    for name, role in left_out.items():
        by_role[role].append(name)
    parts = "; ".join(
        f"{listed(names, 4 if len(names[0]) < 25 else 1)} ({role})"
        for role, names in by_role.items()
    )
    message = f"No items were named, so they were chosen from the columns. Left out: {parts}."
    return [Note("dropped", message)] if left_out else []


def item_notes(coded: Sequence[Coded], codebook: Codebook) -> list[Note]:
    return [*_missing_notes(coded, codebook), *_order_notes(coded), *_number_notes(coded)]


def _missing_notes(coded: Sequence[Coded], codebook: Codebook) -> list[Note]:
    notes = []
    blanked = sum((each.blanked for each in coded), Counter[str]())
    if blanked:
        answers = listed(f"{quoted(label)} ({count:,})" for label, count in blanked.most_common())
        items = counted(sum(bool(each.blanked) for each in coded), "item")
        notes.append(Note("read", f"Taken as missing in {items}: {answers}."))
    if declared := sum(codebook.blanked.get(each.name, 0) for each in coded):
        answers = counted(declared, "answer")
        notes.append(Note("read", f"The whole file declares {answers} to these items missing."))
    if any(codebook.asides.get(each.name) == TICK_LIST for each in coded):
        message = (
            "In a tick-all list, an empty cell is No, or missing for those who ticked nothing."
        )
        notes.append(Note("read", message))
    return notes


def _order_notes(coded: Sequence[Coded]) -> list[Note]:
    notes = []
    for basis, (kind, opening) in _ORDERS.items():
        members = [each for each in coded if each.basis == basis and each.levels]
        scales: dict[tuple[str, ...], list[str]] = {}
        for each in sorted(members, key=lambda each: -len(each.levels)):
            fuller = (s for s in scales if tuple(x for x in s if x in each.levels) == each.levels)
            scales.setdefault(next(fuller, each.levels), []).append(each.name)
        parts = [f"{' < '.join(scale)} ({listed(names, 2)})" for scale, names in scales.items()]
        if len(parts) > 6:
            parts[5:] = [f"and {len(parts) - 5} more scales"]
        if parts:
            notes.append(Note(kind, f"{opening}: {'; '.join(parts)}."))
    return notes


def _number_notes(coded: Sequence[Coded]) -> list[Note]:
    notes = []
    plain = [each for each in coded if each.basis == "numbers"]
    if two := [each for each in plain if len(each.levels) == 2 and each.levels != ("0", "1")]:
        notes.append(
            Note(
                "read",
                f"In {listed((each.name for each in two), 3)}, the higher number counts as "
                f"yes. If the lower means yes, pass levels={quoted(two[0].levels[::-1])}.",
            )
        )
    if measured := [each.name for each in coded if each.kind == "continuous"]:
        notes.append(Note("read", f"Taken as continuous: {listed(measured)}."))
    if doubted := [each for each in coded if each.doubts]:
        codes = sorted({code for each in doubted for code in each.doubts})
        notes.append(
            Note(
                "caution",
                f"In {listed((each.name for each in doubted), 3)}, the scale includes "
                f"{listed(map(tidy, codes))}. If that is no answer, pass missing={quoted(codes)}.",
            )
        )
    if holed := [each for each in plain if each.holes and len(each.order) > 5]:
        codes = sorted({code for each in holed for code in each.holes})
        notes.append(
            Note(
                "caution",
                f"missing= removed {listed(map(tidy, codes))} from the middle of the range of "
                f"{listed((each.name for each in holed), 3)}. If those are real answers, give "
                "missing= item by item.",
            )
        )
    return notes
