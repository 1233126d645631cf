import numpy as np
import pytest

from bayesnet.survey.coding.scales import looks_graded, scale_order
from bayesnet.survey.coding.vocabulary import is_off_scale

SCALES = [
    "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree",
    "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree",
    "Disagree strongly|Disagree a little|Undecided|Agree a little|Agree strongly",
    "Completely disagree|Mostly disagree|Slightly disagree|Slightly agree|Completely agree",
    "Strongly disagree|Tend to disagree|Tend to agree|Strongly agree",
    "Do not agree at all|Somewhat agree|Fully agree",
    "Not at all important|Not very important|Somewhat important|Very important",
    "Not important at all|Not too important|Fairly important|Very important|Essential",
    "Not at all important|Slightly important|Moderately important|Very important|"
    "Extremely important",
    "Unimportant|Of little importance|Moderately important|Important|Very important",
    "Not important|Slightly important|Moderately important|Important|Very important",
    "Very unimportant|Unimportant|Neither important nor unimportant|Important|Very important",
    "Never|Rarely|Sometimes|Often|Always",
    "Never|Seldom|Occasionally|Frequently|Very frequently",
    "Never|Sometimes|About half the time|Most of the time|Always",
    "Never|Less than once a month|Monthly|Weekly|Daily",
    "No, never|Yes, rarely|Yes, sometimes|Yes, often",
    "Poor|Fair|Good|Very good|Excellent",
    "Very poor|Poor|Average|Good|Excellent",
    "Terrible|Poor|Average|Good|Excellent",
    "Very bad|Bad|Neither good nor bad|Good|Very good",
    "Extremely bad|Somewhat bad|Neither good nor bad|Somewhat good|Extremely good",
    "Not well at all|Not too well|Somewhat well|Very well",
    "Not at all|Not much|Some|A lot",
    "None at all|A little|A moderate amount|A lot|A great deal",
    "No trust at all|Not much trust|Some trust|A great deal of trust|Complete trust",
    "Do not trust at all|Do not trust very much|Trust somewhat|Trust completely",
    "Strongly distrust|Somewhat distrust|Neither trust nor distrust|Somewhat trust|Strongly trust",
    "Hardly any|Only some|A great deal",
    "Not at all|Slightly|Moderately|Very|Extremely",
    "Very unfavourable|Somewhat unfavourable|Somewhat favourable|Very favourable",
    "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
    "Extremely unlikely|Unlikely|Likely|Extremely likely",
    "Strongly oppose|Somewhat oppose|Somewhat support|Strongly support",
    "Very unfamiliar|Unfamiliar|Familiar|Very familiar",
    "Much worse|Worse|About the same|Better|Much better",
    "Definitely not|Probably not|Might or might not|Probably yes|Definitely yes",
    "Very liberal|Liberal|Moderate|Conservative|Very conservative",
    "Too little|About right|Too much",
    "Not harsh enough|About right|Too harsh",
    "Very low|Low|Medium|High|Very high",
    "No|Maybe|Yes",
    "Under $5|$5 to $10|$11 to $1,000|More than $1,000",
    "Less than $40k|$40-75k|$75-125k|$125k or more",
    "18-29|30-44|45-60|> 60",
]


@pytest.mark.parametrize("scale", SCALES)
def test_a_scale_is_ordered_whatever_its_case_spacing_and_order(scale):
    labels = scale.split("|")
    shuffled = np.random.default_rng(1).permutation(labels).tolist()
    order = scale_order([f" {label.upper().replace(' ', '  ')}" for label in shuffled])
    assert [shuffled[at] for at in order] == labels
    assert not any(map(is_off_scale, labels))


@pytest.mark.parametrize("scale", SCALES)
def test_an_unused_answer_never_turns_a_scale_around(scale):
    labels = scale.split("|")
    for gone in labels:
        order = scale_order([label for label in labels if label != gone])
        assert order is None or order == sorted(order), gone


@pytest.mark.parametrize(
    "answers",
    [
        "North|South|West",
        "Agree|Agre|Disagree",
        "Fairly important|Moderately important|Very important",
        "Very happy|Very rich|Very old",
        "2 days|1 week|3 months",
        "Yes|No|Other",
        "Yes, a car|Yes, a bike|No",
    ],
)
def test_no_order_is_invented(answers):
    assert scale_order(answers.split("|")) is None


@pytest.mark.parametrize(
    "label",
    [
        *["Don't know", "DON\u2019T KNOW", "Refused", "N/A", "DK/Refused", "Unfamiliar (N/A)"],
        *["Not sure / Don't know", "Prefer not to say", "Don't know (VOL.)", "98. Don't know"],
        *["Not applicable", "No opinion", "Skipped", "#N/A"],
    ],
)
def test_off_scale_answers(label):
    assert is_off_scale(label)


@pytest.mark.parametrize("label", ["None", "No", "Never", "Neutral", "N", "Not at all", "Reform"])
def test_real_answers_are_not_off_scale(label):
    assert not is_off_scale(label)


def test_a_files_order_is_trusted_only_between_two_extremes():
    assert looks_graded(["extremely liberal", "moderate", "extrmly conservative"])
    assert not looks_graded(["married", "divorced", "never married"])
    assert not looks_graded(["always wrong", "not wrong at all", "other"])
