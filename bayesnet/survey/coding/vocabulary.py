"""The English words that answer scales are made of. Alternatives are separated by "|"."""

import re
from functools import lru_cache

from bayesnet.survey.text import fold, split_code

NO_ANSWER = (
    r"n\.?/?a\.?|nan|<na>|null|\.[a-z]?|-+|\?+|#(n/a|null!|div/0!|value!|ref!|num!|name\?)|"
    r"dk|d/k|dk[ /,]*(na|ref(used)?|rf)|iap|inap\b.*|ref|(system |user )?missing|blank|"
    r"skip(ped)?( on web)?|web blank|not (asked|answered|ascertained|assigned|stated|reported)|"
    r"unanswered|no (answer|response|reply)|refus(ed|al|e)\b.*|declined?( to (answer|say|state))?|"
    r"(i |i'd |i would |would )?(prefer|rather|choose) not( to)? (say|answer|respond|disclose)|"
    r"(i )?(do not|don't|dont) (wish|want) to (answer|say)|"
    r"(not applicable|inapplicable|(does not|doesn't) apply)( to me$)?|.*\(n/?a\)|"
    r"never heard( of( \w+)?)?|(have not|haven't) heard( enough| of( \w+)?)?|"
    r"(i )?(don't|do not) understand( th(e|is) question)?"
)
# These can also be a scale's midpoint.
UNSURE = (
    r"(i )?(do not|don't|dont|don t) know( enough.*)?|(i am |i'm )?(not sure|unsure)|no opinion|"
    r"(can't|cannot|can not|cant) (say|choose|decide|remember|recall)|hard to say|unknown|no idea"
)
MIDPOINT = (
    r"neither\b.*|neutral|undecided|uncertain|moderate|middle of the road|in between|mixed|"
    r"average|(about |stay(ed)? )?(the )?same|no (change|difference)|about right|so so|ok|okay|"
    r"indifferent|independent|about average|might or might not"
)

# Each ladder runs from low to high. Questionnaires differ on a word that stands on two rungs.
LADDERS = [
    "no|n|false|f|0|not selected|unchecked|not checked|not mentioned|not ticked|absent"
    " < maybe|perhaps < yes|y|true|t|1|selected|checked|mentioned|ticked|present",
    "definitely not|no definitely not|definitely no < probably not|no probably not|probably no"
    " < maybe|possibly|might or might not < probably|probably yes|yes probably"
    " < very probably < definitely|definitely yes|yes definitely",
    "never|none of the time|not at all|at no time < almost never|hardly ever|very rarely"
    "|very seldom < rarely|seldom|not often|not very often|infrequently|a little of the time"
    "|rarely/never < once in a while|occasionally|only occasionally|now and then"
    " < sometimes|some of the time|only some of the time < occasionally"
    " < about half the time|half the time"
    "|about half of the time < fairly often|quite often < often|frequently < quite often"
    " < very often|very frequently|usually|most of the time < almost always|nearly always"
    "|just about always|almost all of the time < always|all of the time|all the time",
    "never < less often|less than once a year < once a year|yearly|annually"
    " < a few times a year|several times a year < less than once a month|less than monthly"
    " < once a month|monthly|about once a month < once or twice a month"
    " < a few times a month|several times a month|2 3 times a month < less than once a week"
    " < once a week|weekly|about once a week < once or twice a week < 2 3 times a week"
    " < a few times a week|several times a week < 4 6 times a week"
    " < almost every day|almost daily|most days < daily|every day|once a day"
    " < several times a day|many times a day",
    "not at all < several days < more than half the days < nearly every day",
    "terrible|awful|very poor|very bad|very poorly < poor|bad|poorly|not good"
    " < below average|not so good < fair|only fair|just fair < average|acceptable|adequate"
    "|satisfactory|ok|okay|neutral < above average < good|well < very good|very well"
    " < excellent < outstanding",
    "none|none at all|not at all|nothing|nothing at all|no|no at all < hardly any|very little"
    "|hardly at all < not much|not very much|not too much|little < a little|only a little"
    "|just a little|a little bit|a bit|slightly < some|only some|somewhat < a moderate amount"
    "|moderately|a fair amount|moderate < quite a bit|quite a lot|a good deal|much|mostly|quite"
    " < a lot|a lot of|very < a great deal|very much|great deal < extremely"
    " < complete|completely|total|totally",
    "not at all < to a very small extent < to a small extent|to a little extent"
    " < to some extent < to a moderate extent < to a large extent|to a great extent"
    " < to a very large extent|to a very great extent",
    "none < very low|very mild|minimal < low|mild < medium|moderate|mid|middle|average"
    " < high|severe < very high|very severe < extreme",
    "far too little < too little|not enough|too low|too few < about right|the right amount"
    "|about the right amount|just right < too much|too high|too many < far too much",
    "not a problem|not a problem at all|not a reason|not a threat|not a priority"
    " < a small problem|minor problem|a minor problem|minor reason|minor threat|low priority"
    " < a moderate problem|moderate problem|a moderately big problem|medium priority"
    " < a big problem|major problem|a major problem|serious problem|major reason|major threat"
    "|high priority < a very big problem|top priority",
]
# Words that a ladder's rungs may end in, as in "a great deal of confidence".
LADDER_NOUNS = r"(of )?(trust|confidence|influence|interest|concern|impact|effort)"

# How strongly each modifier pushes towards its pole, or the two ways in which it is used.
MODIFIERS: dict[str, float | tuple[float, float]] = {
    "not at all": -4, "not": -3, "not very|not too|not so|not that|not really|not much": -2,
    "not particularly|not especially|of little|hardly": -2,
    "slightly|a little|a bit|mildly|little|only a little|only slightly|lean|leaning": 1,
    "somewhat|partly|partially|sort of|kind of|tend to": 2,
    "moderately|mostly|probably|mainly|generally": 3,
    "fairly|pretty|rather": (2.5, 4.5), "": 4, "quite": (3.5, 4.5),
    "very|strongly|strong|highly|much|a lot|far|really|very much|a great deal": 5,
    "extremely|very strongly|definitely": 6,
    "completely|totally|entirely|absolutely|fully|perfectly": 7,
}  # fmt: skip
# Low pole to high pole, where a prefix such as "un" or "dis" does not show it.
OPPOSITES = [
    ("oppose", "support"), ("oppose", "favor"), ("opposed", "supportive"), ("against", "for"),
    ("opposed", "in favor"), ("against", "in favor"), ("bad", "good"), ("poor", "good"),
    ("poorly", "well"), ("badly", "well"), ("negative", "positive"), ("worse", "better"),
    ("negatively", "positively"), ("false", "true"), ("difficult", "easy"), ("hard", "easy"),
    ("low", "high"), ("lower", "higher"), ("less", "more"), ("weak", "strong"), ("cold", "warm"),
    ("pessimistic", "optimistic"), ("decrease", "increase"), ("decreased", "increased"),
    ("liberal", "conservative"), ("left", "right"), ("democrat", "republican"),
    ("less likely", "more likely"), ("below average", "above average"), ("sad", "happy"),
]  # fmt: skip
NEGATING_PREFIXES = ("un", "dis", "in", "im", "ir", "il", "mis", "non", "non ")
# Answers that top any "how important" scale.
SUMMITS = {"essential", "absolutely essential", "crucial", "critical"}

# A label with one of these reads as a point on some scale.
GRADED = (
    r"\d|\b(very|strong(ly)?|somewhat|slight(ly)?|extre?m\w*|completely|definitely|probably|"
    r"certainly|mostly|fairly|moderately|not|never|always|often|rarely|almost|too|much|little|"
    r"more|less|least|most|none|nothing|all|lot|great|hardly|(dis)?agree|daily|once|several|"
    r"every\w*|excellent|poor\w*|high\w*|low\w*|lt|graduate|(dis)?satisfied)\b"
)
# A label with one of these stands beside a scale, not on it.
BESIDE_SCALE = (
    r"\b(other|depends|else|none of these|volunteered|vol|(do not|don't) have|married|"
    r"(fe)?male|catholic|hispanic|retired|not in household)\b"
)


@lru_cache(maxsize=4096)
def is_off_scale(label: str) -> bool:
    """Whether an answer such as "Don't know / Refused (vol.)" is no point on any scale."""
    text, off = split_code(fold(label))[1], f"{NO_ANSWER}|{UNSURE}"
    if re.fullmatch(off, text):
        return True
    text = re.sub(r"[(\[](vol\.?|volunteered|do not read)[)\]]", "", text.replace("n/a", "na"))
    parts = [part.strip(" .()[]") for part in re.split(r"/|,|;| or | - |\(", text)]
    return any(parts) and all(re.fullmatch(off, part) for part in parts if part)


def is_unsure(label: str) -> bool:
    return bool(re.fullmatch(UNSURE, split_code(fold(label))[1]))
