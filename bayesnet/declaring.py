"""How a declared option becomes a check, a parameter of a function and a part of its help."""

import difflib
import inspect
import math
import numbers
import re
import textwrap
from collections.abc import Callable
from dataclasses import Field, dataclass, fields
from functools import wraps
from typing import (
    Annotated,
    Any,
    Concatenate,
    Generic,
    Literal,
    ParamSpec,
    TypeVar,
    get_args,
    get_origin,
    overload,
)  # fmt: skip

from bayesnet.errors import InputError
from bayesnet.messages import Option

Given = ParamSpec("Given")
Owner = TypeVar("Owner")
Returned = TypeVar("Returned")


@dataclass(frozen=True)
class About:
    """An option's help and, for a number, its range. `ends` are the range's brackets."""

    help: str
    low: float = -math.inf
    high: float = math.inf
    ends: str = "[]"

    def checked(self, name: str, value: Any, whole: bool) -> float:
        is_number = isinstance(value, numbers.Integral if whole else numbers.Real)
        open_low, open_high = self.ends[0] == "(", self.ends[1] == ")"
        if is_number and not isinstance(value, bool) and abs(value) < math.inf:
            above = value > self.low if open_low else value >= self.low
            if above and (value < self.high if open_high else value <= self.high):
                return int(value) if whole else float(value)
        limits = [
            f" {'above' if open_low else 'of at least'} {self.low:,}" * (self.low > -math.inf),
            f" {'below' if open_high else 'at most'} {self.high:,}" * (self.high < math.inf),
        ]
        number = "a whole number" if whole else "a number"
        raise impossible(name, value, f"Give {number}{' and'.join(filter(None, limits))}.")


def impossible(name: str, value: Any, *remedy: str | Option) -> InputError:
    return InputError(Option(name, value), " is not possible. ", *remedy)


def declaration(field: Field[Any]) -> tuple[Any, About]:
    """The type and the description of a field that is annotated ``Annotated[type, About(...)]``."""
    kind, about = get_args(field.type)
    return kind, about


def choices(kind: Any) -> tuple[str, ...]:
    return get_args(kind) if get_origin(kind) is Literal else ()


class Options:
    """The base of dataclasses of options. Choices and numbers are checked on construction."""

    def __post_init__(self) -> None:
        for field in fields(self):  # type: ignore[arg-type]
            name, value = field.name, getattr(self, field.name)
            if get_origin(field.type) is not Annotated:
                continue
            kind, about = declaration(field)
            if allowed := choices(kind):
                if not isinstance(value, str) or value.strip().lower() not in allowed:
                    raise impossible(name, value, f"Choose from {', '.join(map(repr, allowed))}.")
                value = value.strip().lower()
            elif kind in (int, float) or (kind in (int | None, float | None) and value is not None):
                value = about.checked(name, value, whole=kind in (int, int | None))
            object.__setattr__(self, name, value)

    def those_of(self, kind: type[Any]) -> dict[str, Any]:
        """The values of the options that `kind` declares too."""
        return {x.name: getattr(self, x.name) for x in fields(kind) if hasattr(self, x.name)}


class takes(Generic[Given]):
    """Give a function the fields of a dataclass as its parameters, and pass it the instance.

    Type checkers and editors read the parameters from the dataclass. `help` reads them from the
    signature and the docstring, which gains a Parameters section.
    """

    def __init__(self, options: Callable[Given, Options]) -> None:
        self._options: Any = options

    @overload
    def __call__(self, function: Callable[[Any], Returned]) -> Callable[Given, Returned]: ...
    @overload
    def __call__(
        self, function: Callable[[Owner, Any], Returned]
    ) -> Callable[Concatenate[Owner, Given], Returned]: ...
    def __call__(self, function: Any) -> Any:
        declared = {field.name: declaration(field) for field in fields(self._options)}
        options = inspect.signature(self._options).parameters.values()
        parameters = [x.replace(annotation=_shown(declared[x.name][0])) for x in options]
        own = inspect.signature(function)
        leading = list(own.parameters.values())[:-1]  # a method's `self`
        signature = own.replace(parameters=leading + parameters)

        @wraps(function)
        def public(*positional: Any, **named: Any) -> Any:
            if unknown := [name for name in named if name not in declared]:
                raise _unknown(function.__name__, unknown[0], list(declared))
            try:
                signature.bind(*positional, **named)
            except TypeError as error:
                raise TypeError(f"{function.__name__}(): {error}") from None
            given = self._options(*positional[len(leading) :], **named)
            return function(*positional[: len(leading)], given)

        entries = "".join(_entry(x, declared[x.name][1]) for x in parameters)
        section = f"Parameters\n----------\n{entries}\nReturns\n"
        public.__doc__ = (inspect.getdoc(function) or "").replace("Returns\n", section, 1)
        public.__signature__ = signature  # type: ignore[attr-defined]
        public.__annotations__ = {name: kind for name, (kind, _) in declared.items()}
        public.__annotations__["return"] = own.return_annotation
        return public


def _shown(kind: Any) -> str:
    """A type without its modules' names."""
    return re.sub(
        r"ForwardRef\('(\w+)'\)|\b[a-z_.]+\.(?=[A-Z_])", r"\1", inspect.formatannotation(kind)
    )


def _entry(parameter: inspect.Parameter, about: About) -> str:
    default = "" if parameter.default is parameter.empty else f", default {parameter.default!r}"
    text = textwrap.fill(about.help, 96, initial_indent="    ", subsequent_indent="    ")
    return f"{parameter.name} : {parameter.annotation}{default}\n{text}\n"


def _unknown(function: str, name: str, known: list[str]) -> InputError:
    remedy: list[str | Option] = [f"Its options are {', '.join(known)}."]
    if name in ("by", "groups", "pair_by"):
        remedy = ["It takes all rows as one group: select the rows first, or use bn.compare."]
    elif close := difflib.get_close_matches(name, known, 1):
        remedy = ["Did you mean ", Option(close[0]), "?"]
    return InputError(Option(name), f" is not an option of {function}(). ", *remedy)
