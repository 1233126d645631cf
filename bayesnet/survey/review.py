"""Every finding at once, with one set of options that mends them all.

Preparation starts again after each finding, with its fix applied. So a fault that another one
hides is found too, and the options that a refusal offers have already been seen to work.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Message, Option
from bayesnet.numerics.arrays import Ints
from bayesnet.phrases import counted
from bayesnet.survey.coding.options import AnswerOptions, PerColumn
from bayesnet.survey.coding.table import Table
from bayesnet.survey.findings import KINDS, Finding, Fix
from bayesnet.survey.sample import Note
from bayesnet.survey.text import as_list, fold, json_text, listed

Result = TypeVar("Result")
_MOST_ROUNDS = 40
_MOST_SHOWN = 10
_MOST_NAMES = 40


class _Again(Exception):
    """A fix has been applied."""


class Review:
    """
    Attributes
    ----------
    options : the user's, with the fixes so far
    fixes : each applied fix, with its finding
    refused : the findings that the user has neither accepted nor asked to repair, in sentences
    closing : what a refusal ends with: the options for all of them, or what still stands in the way
    candidates, items : the items before and after the fixes, as preparation last chose them
    background : the columns of the design
    """

    def __init__(
        self, table: Table, missing: Any, levels: Any, types: Any, repair: Any, accept: Any
    ) -> None:
        self.table = table
        self._given, self.options = (AnswerOptions(table, missing, levels, types) for _ in "ab")
        self.repair, self.accept = _kinds(repair, "repair"), _kinds(accept, "accept")
        if both := [kind for kind in self.repair if kind in self.accept]:
            raise InputError(f'"{both[0]}" cannot be both repaired and accepted. Choose one.')
        self.named_items = False
        self.fixes: list[tuple[Finding, Fix]] = []
        self.refused: dict[Finding, list[Message]] = {}
        self.closing = ""
        self.candidates: list[str] = []
        self.items: list[str] = []
        self.background: list[str] = []
        self._accepted: list[Finding] = []

    def run(self, attempt: Callable[[], Result]) -> Result:
        """The result of `attempt`, once it raises no finding and none was refused."""
        try:
            for _ in range(_MOST_ROUNDS):
                self._accepted = []
                with suppress(_Again):
                    result = attempt()
                    break
            else:
                raise InputError("Each change uncovers another. Name fewer items.")
        except InputError as error:
            if not self.refused:
                raise
            self.closing = error.message and Message("After that: ", error.message)
            raise self._refusal() from None
        if self.refused:
            remedy, first = self._passing(self.remedy()), self.advice()[0]
            whole = Message("To follow the last advice on each", remedy)
            self.closing = whole if len(self.refused) > 1 or remedy not in first else ""
            raise self._refusal()
        return result

    def check(self, findings: Sequence[Finding]) -> None:
        self._accepted += [finding for finding in findings if finding.kind in self.accept]
        live = [finding for finding in findings if finding.kind not in self.accept]
        # Items that nobody named can be left out without asking.
        mended = self.repair + ([] if self.named_items else ["derived_items", "follow_up"])
        for finding in live:
            if finding.kind not in mended or not finding.fixes:
                self.refused[finding] = self._worded(finding)
        if not all(finding.fixes for finding in live):
            raise InputError()
        for finding in live:
            fix = finding.fixes[0]
            self.options.apply(fix)
            self.fixes.append((finding, fix))
            if fix.rows is not None:
                self.table.empty(fix.emptied, fix.rows)
        if live:
            raise _Again

    def vouched(self, name: str) -> bool:
        """Whether the user has said that a column's answers are to be taken as they are."""
        taken = (x.columns for x in self._accepted if x.kind in ("order", "filled_skips"))
        return self.options.has_no_codes(name) or any(name in columns for columns in taken)

    def rows_out(self) -> Iterator[tuple[Ints, str]]:
        for finding, fix in self.fixes:
            if fix.rows is not None and not fix.emptied:
                yield fix.rows, KINDS[finding.kind or ""].removeprefix("rows ")

    def left_out(self) -> set[str]:
        return {name for _, fix in self.fixes for name in fix.without}

    def remedy(self) -> list[Option]:
        return self._pasted([pair for pair in self.fixes if pair[0] in self.refused])

    def notes(self) -> list[Note]:
        notes = []
        for finding, fix in (pair for pair in self.fixes if pair[0] not in self.refused):
            what = KINDS[finding.kind or ""]
            if fix.without:
                others = listed(name for name in finding.columns if name not in fix.without)
                why = f"{what} ({others})" if others else what
                notes.append(Note("dropped", f"Left out {listed(fix.without)}: {why}."))
            if fix.emptied and fix.rows is not None:
                rows = counted(len(fix.rows), "row")
                notes.append(Note("repaired", f"Emptied {listed(fix.emptied)} in {rows}: {what}."))
            if fix.missing or fix.levels:
                how = "Took as missing" if fix.missing else "Reordered"
                notes.append(Note("repaired", f"{how} {what}, in {listed(finding.columns)}."))
        for finding in self._accepted:
            where = f" ({listed(finding.columns)})" if finding.columns else ""
            what = KINDS[finding.kind or ""]
            notes.append(Note("caution", f"As asked, the analysis accepts {what}{where}."))
        return list(dict.fromkeys(notes))

    def advice(self) -> list[str]:
        """A text for each refused finding. Among several, the list of items is left to the end."""
        texts: list[str] = []
        for finding, sentences in self.refused.items():
            if len(self.refused) > 1 and finding.fixes and (names := finding.fixes[0].without):
                kept = [x for x in sentences if not x.startswith(finding.fixes[0].condition)]
                sentences = [*kept, Message(f"Leave out {listed(names)}.")]
            texts.append(Message.joined(" ", sentences))
        return texts

    def _refusal(self) -> InputError:
        texts = self.advice()
        if len(texts) > _MOST_SHOWN + 1:
            texts[_MOST_SHOWN:] = [f"And {len(texts) - _MOST_SHOWN} more, which inspect lists."]
        if len(texts) > 1:
            opening = f"There are {len(self.refused)} things to settle in the data."
            texts = [opening, *(Message("- ", text) for text in texts)]
        return InputError(Message.joined("\n", filter(None, [*texts, self.closing])))

    def _worded(self, finding: Finding) -> list[Message]:
        """The cause, and each way out. The usual one comes last, where it is easy to copy."""
        ways = [
            Message(fix.condition, self._passing(self._pasted([(finding, fix)])))
            for fix in finding.fixes
            if not fix.without or len(set(self.items) - set(fix.without)) > 1
        ]
        if finding.kind:
            override = [Option("accept", [*self.accept, finding.kind])]
            ways.append(Message("If the data are right as they are", self._passing(override)))
        return [Message(finding.cause), *ways[::-1]]

    def _passing(self, options: Sequence[Option]) -> Message:
        again = self.named_items and any(option.name == "items" for option in options)
        return Message(", pass ", Message.joined(", ", options), " instead." if again else ".")

    def _pasted(self, fixes: Sequence[tuple[Finding, Fix]]) -> list[Option]:
        """Whole options, which take the place of those that were given."""
        codes: dict[str, list[Any]] = {}
        levels, types, without, repair = dict[str, Any](), dict[str, Any](), set[str](), []
        for finding, fix in fixes:
            if finding.kind and (
                fix.rows is not None
                or (
                    fix.without and len(self.table.shorthand(self._kept(fix.without))) > _MOST_NAMES
                )
            ):
                repair.append(finding.kind)
                continue
            for name, more in fix.missing.items():
                before = codes.get(name, as_list(self._given.missing[name]))
                codes[name] = [*before, *more] if more else []
            levels |= dict(fix.levels)
            types |= dict(fix.types)
            without |= set(fix.without)
        values = {
            "items": without and self.table.shorthand(self._kept(without)),
            "missing": codes and self._missing(codes),
            "levels": levels and self._by_column(self._given.levels, levels),
            "types": types and self._by_column(self._given.types, types),
            "repair": repair and list(dict.fromkeys([*self.repair, *repair])),
        }
        return [Option(name, _plain(value)) for name, value in values.items() if value]

    def _kept(self, without: Sequence[str] | set[str]) -> list[str]:
        return [name for name in self.items if name not in without]

    def _missing(self, codes: dict[str, list[Any]]) -> Any:
        """One list for all columns, unless that would cost some column a real value."""
        given, table = self._given.missing, self.table
        every = list(dict.fromkeys(code for each in codes.values() for code in each))
        new = [code for code in every if code not in as_list(given.general)]
        harmed = (
            (table.column(name).find(code) & (table.column(name).counts > 0)).any()
            for name in (*self.items, *self.background)
            for code in new
            if code not in codes.get(name, ())
        )
        own = any(
            name in given.named or name not in self.items or not codes[name] for name in codes
        )
        if own or any(harmed):
            return self._by_column(given, codes)
        return given.given | {"*": every} if given.named else every

    def _by_column(self, given: PerColumn, values: dict[str, Any]) -> dict[str, Any]:
        alike: dict[str, list[str]] = {}
        for name, value in values.items():
            alike.setdefault(repr(value), []).append(name)
        merged = {key: value for key, value in given.given.items() if value is not None}
        for names in alike.values():
            keys = names if given.named.keys() & set(names) else self.table.shorthand(names)
            merged |= dict.fromkeys(keys, values[names[0]])
        return merged


def _kinds(value: Any, option: str) -> list[str]:
    kinds = [fold(kind).replace("-", "_") for kind in as_list(value)]
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        choices = ", ".join(map(json_text, KINDS))
        raise InputError(Option(option), f' takes any of {choices}, and not "{unknown[0]}".')
    return kinds


def _plain(value: Any) -> Any:
    """What the user gave, as JSON can hold it."""
    if isinstance(value, dict):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | range | set | np.ndarray):
        return list(map(_plain, value))
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, int | float) and not isinstance(value, bool) else str(value)
