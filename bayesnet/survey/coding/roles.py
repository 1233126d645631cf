"""What a column's name and contents say it is for, when it is not a question."""

import re
from itertools import islice

import numpy as np

from bayesnet.survey.coding.table import Table
from bayesnet.survey.limits import LONGEST_SCALE
from bayesnet.survey.text import name_words, names_id

_NOMINAL = (
    r"(census )?(region|division)|state|country|county|city|race|ethnicity|marital( status)?|"
    r"occupation|religion|denomination|zip( ?code)?|postcode"
)
_ROLES = {
    "a weight": r"(.* )?(\w?weights?|wgt|wght|wt)( .*)?|(wt(ss|pan|comb)\w*|\w+wg?t)( \d+)?",
    "a date or time": (
        r"(.* )?(timestamp|datetime|date)|(start|end|submit|completion|response|interview) ?"
        r"(time|date)|date (created|modified|submitted)|(.* )?duration( .*)?|year|month|"
        r"(.* )?(rt|latency|elapsed|timing|timer|seconds|secs|ms)|time (spent|taken)|"
        r".* (first click|last click|page submit|click count)"
    ),
    "survey bookkeeping": (
        r"status|progress|finished|consent|ip( address)?|(location )?(latitude|longitude)|"
        r"(recipient )?(e ?mail( address)?|(first |last )?name)|external (data )?reference|"
        r"distribution channel|(user )?language|wave|panel|ballot|form|mode|version|condition|"
        r"group|v?psu|v?strat(um|a)?|cluster|custom data( \d+)?|q \d+ (\d+ )?text|"
        r"q recaptcha score|.* do \d+|"
        r".* complete|last ?page|start ?language|seed|token"
    ),
    "a score": r"(.* )?(score|total|sum|mean|avg|average|top 2|t 2 b)",
    "background": (
        _NOMINAL + r"|(pp|resp(ondent)? |what is your |your )?(age|gender|sex)( group| cat| band)?|"
        r"how old are you|(p \d )?(educ?|education)( level| cat)?|degree|"
        r"(household |family |hh )?income( cat| group)?|location( .*)?|birth ?year|yob|"
        r"(strong )?party( ?id)?|pid( x| \d)?|ideology|polviews"
    ),
}
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b|\d{1,2}:\d\d")


def names_categories(name: str) -> bool:
    """Whether a name such as "region" marks its numbers as unordered categories."""
    return bool(re.fullmatch(_NOMINAL, name_words(name)))


def role_of(table: Table, name: str) -> str | None:
    """Why a column is not a question, or None if it may be one."""
    if name in table.codebook.asides:
        return table.codebook.asides[name]
    if re.search(r"___\w+$", name):  # as REDCap names a box
        return "a tick box"
    wording = table.codebook.wording.get(name, "")
    legacy = re.fullmatch(r"V\d+", name)  # Qualtrics once named its own columns so
    words = name_words(wording if legacy and wording else name)
    # A whole question may well end in "date", and a grid's row may be "Education".
    if len(words.split()) <= 5 and not table.codebook.grid_question(name):
        if names_id(words):
            return "an id"
        for role, pattern in _ROLES.items():
            if re.fullmatch(pattern, words):
                return role
    if re.fullmatch(_ROLES["background"], name_words(wording)):
        return "background"
    column = table.column(name)
    dated = [bool(_DATE.match(text)) for text in islice(column.texts.values(), 20)]
    if 2 * sum(dated) > len(dated):
        return "a date or time"
    known = np.isfinite(column.numbers) & (column.counts > 0)
    numbers, counts = column.numbers[known], column.counts[known]
    if len(numbers) <= LONGEST_SCALE + 5:
        return None
    if np.all(numbers == np.round(numbers)):
        counting = len(numbers) == np.ptp(numbers) + 1 > 101 and np.ptp(counts) <= 1
        return "an id" if counting or np.ptp(counts) == 0 or numbers.min() > 1e8 else None
    mean = np.average(numbers, weights=counts)
    return "a weight" if numbers.min() > 0 and abs(mean - 1) < 1e-3 else None
