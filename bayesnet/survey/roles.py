"""What a column's name and contents say it is for, when it is not a question."""

import re
from itertools import islice

import numpy as np

from bayesnet.survey.columns import Table
from bayesnet.survey.stray_codes import LONGEST_SCALE

_NOMINAL = (
    r"(census )?(region|division)|state|country|county|city|race|ethnicity|marital( status)?|"
    r"occupation|denomination|zip( ?code)?|postcode"
)
_ROLES = {
    "an id": (
        r"(.* )?(id|uuid|guid)|(resp(ondent)?|case|user|person|subj(ect)?|record|response|hh)id|"
        r"respondent|participant|subject|person|pair|case|record|serial|index|row|key|"
        r"(respondent|participant|subject|case|record|row|serial|id) (no|nr|num|number|code)|"
        r"unnamed \d+"
    ),
    "a weight": r"(.* )?(\w?weights?|wgt|wght|wt)( .*)?|(wt(ss|pan|comb)\w*|\w+wg?t)( \d+)?",
    "a date or time": (
        r"(.* )?(timestamp|datetime|date)|(start|end|submit|completion|response|interview) ?"
        r"(time|date)|date (created|modified|submitted)|duration( .*)?|year|month|"
        r".* (first click|last click|page submit|click count)"
    ),
    "survey bookkeeping": (
        r"status|progress|finished|consent|ip( address)?|(location )?(latitude|longitude)|"
        r"(recipient )?(e ?mail( address)?|(first |last )?name)|external (data )?reference|"
        r"distribution channel|(user )?language|wave|panel|ballot|form|mode|version|condition|"
        r"group|v?psu|v?strat(um|a)?|cluster|custom data( \d+)?|q \d+ (\d+ )?text|"
        r"q recaptcha score|.* do \d+"
    ),
    "background": (
        _NOMINAL + r"|(pp|resp(ondent)? |what is your |your )?(age|gender|sex)( group| cat| band)?|"
        r"how old are you|(p \d )?(educ?|education)( level| cat)?|degree|"
        r"(household |family |hh )?income( cat| group)?|location( .*)?|birth ?year|yob|"
        r"(strong )?party( ?id)?|pid( x| \d)?|ideology|polviews"
    ),
}
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b|\d{1,2}:\d\d")


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced)).casefold()


def names_categories(name: str) -> bool:
    """Whether a name such as "region" marks its numbers as unordered categories."""
    return bool(re.fullmatch(_NOMINAL, _words(name)))


def names_id(name: str) -> bool:
    return bool(re.fullmatch(_ROLES["an id"], _words(name)))


def role_of(table: Table, name: str) -> str | None:
    """Why a column is not a question, or None if it may be one."""
    if name in table.codebook.asides:
        return table.codebook.asides[name]
    words = _words(name)
    # A whole question may well end in "date", and a grid's row may be "Education".
    if len(words.split()) <= 5 and not table.codebook.grid_question(name):
        for role, pattern in _ROLES.items():
            if re.fullmatch(pattern, words):
                return role
    if re.fullmatch(_ROLES["background"], _words(table.codebook.wording.get(name, ""))):
        return "background"
    column = table.column(name)
    dated = [bool(_DATE.match(text)) for text in islice(column.texts.values(), 20)]
    if 2 * sum(dated) > len(dated):
        return "a date or time"
    known = np.isfinite(column.numbers) & (column.counts() > 0)
    numbers, counts = column.numbers[known], column.counts()[known]
    if len(numbers) <= LONGEST_SCALE + 5:
        return None
    if np.all(numbers == np.round(numbers)):
        counting = len(numbers) == np.ptp(numbers) + 1 > 101 and np.ptp(counts) <= 1
        return "an id" if counting or np.ptp(counts) == 0 or numbers.min() > 1e8 else None
    mean = np.average(numbers, weights=counts)
    return "a weight" if numbers.min() > 0 and abs(mean - 1) < 1e-3 else None
