"""How the items were read, in a few sentences that cover them all."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from bayesnet.messages import Message, Option
from bayesnet.phrases import counted
from bayesnet.survey.coding.coded import Coded
from bayesnet.survey.reading.codebook import Codebook
from bayesnet.survey.sample import Note
from bayesnet.survey.text import listed, quoted, tidy

_ORDERS = {
    "words": "Text answers were put in scale order, low to high",
    "codes": "Labelled answers keep the order of their codes, low to high",
    "tick": "A box that is blank or marked as not ticked is a no",
    "alphabet": "All items have the same two answers, and the later in the alphabet is high",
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


def tally(blanked: Counter[str]) -> str:
    return listed(f"{quoted(x) if x else 'rare values'} ({n:,})" for x, n in blanked.most_common())


def taken_as_missing(coded: Sequence[Coded], codebook: Codebook) -> tuple[str, int]:
    """The `tally` of such answers, and how many more the file itself declares missing."""
    blanked = sum((each.blanked for each in coded), Counter[str]())
    return tally(blanked), sum(codebook.blanked.get(each.name, 0) for each in coded)


def _missing_notes(coded: Sequence[Coded], codebook: Codebook) -> list[Note]:
    notes = []
    answers, declared = taken_as_missing(coded, codebook)
    if answers:
        items = counted(sum(bool(each.blanked) for each in coded), "item")
        notes.append(Note("read", f"Taken as missing in {items}: {answers}."))
    if declared:
        answers = counted(declared, "answer")
        notes.append(Note("read", f"The whole file declares {answers} to these items missing."))
    return notes


def _order_notes(coded: Sequence[Coded]) -> list[Note]:
    notes = []
    for basis, opening in _ORDERS.items():
        members = [each for each in coded if each.basis == basis and each.levels]
        scales: dict[tuple[str, ...], list[str]] = {}
        for each in sorted(members, key=lambda each: -len(each.levels)):
            fuller = (s for s in scales if tuple(x for x in s if x in each.levels) == each.levels)
            scales.setdefault(next(fuller, each.levels), []).append(each.name)
        parts = [f"{' < '.join(scale)} ({listed(names, 2)})" for scale, names in scales.items()]
        if len(parts) > 6:
            parts[5:] = [f"and {len(parts) - 5} more scales"]
        if parts:
            notes.append(Note("read", f"{opening}: {'; '.join(parts)}."))
    return notes


def _number_notes(coded: Sequence[Coded]) -> list[Note]:
    notes = []
    plain = [each for each in coded if each.basis == "numbers"]
    if two := [each for each in plain if len(each.levels) == 2 and each.levels != ("0", "1")]:
        message = Message(
            f"In {listed((each.name for each in two), 3)}, the higher number counts as yes. If the "
            "lower means yes, pass ",
            Option("levels", two[0].column.pasted(two[0].order[::-1])),
            ".",
        )
        notes.append(Note("read", message))
    if measured := [each.name for each in coded if each.kind == "continuous"]:
        notes.append(Note("read", f"Taken as continuous: {listed(measured)}."))
    if holed := [each for each in plain if each.holes and len(each.order) > 5]:
        codes = listed(map(tidy, sorted({code for each in holed for code in each.holes})))
        message = Message(
            f"{codes} was taken as missing from the middle of the range of "
            f"{listed((each.name for each in holed), 3)}. If that is a real answer, give ",
            Option("missing"),
            " item by item.",
        )
        notes.append(Note("caution", message))
    return notes
