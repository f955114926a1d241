"""Variants are a stored format, and homework is each student's own."""

import hashlib
import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest
from answers import Prompt
from classroom import answered, checked, model, save
from scipy import stats

import covprior as cp
from covcourse import bank
from covcourse.authoring import sheet_text
from covcourse.execution.marks import marks
from covcourse.exercises import Variant
from covcourse.exercises.export import for_web
from covcourse.exercises.records import inputs_digest
from covcourse.learner import saved
from covcourse.questions import Choice, Function, Number
from covcourse.questions.base import UNKNOWN
from covcourse.questions.collect import collect
from covcourse.questions.variants import VERSION

NAMES = [name for sheet in bank.sheets() for name in bank.outline(sheet).questions]
PINS = json.loads((Path(__file__).parents[1] / "answers/pins.json").read_bytes())
# The answers of release 0.1.0.
PUBLIC = {
    **{"yield_covariance": -0.084, "reading_parts": [6, 1.5, 0.4], "after_new_units": "C"},
    **{"largest_covariance": 0.35, "spread_at_four": 0.7, "mean_variance": 2.25},
    **{"covariance_sd": 0.346, "what_zero_mean_says": "D", "two_point_sizes": [4.5, 6.5]},
    **{"tied_mean": -3, "which_factorisation": "B", "three_determinant": -0.16},
    **{"on_the_bound": "B", "lowest_common": -0.2, "density_ratio": 0.125},
    **{"beyond_point_six": 0.208, "small_eta_means": "C", "same_density": "A"},
    **{"correlation_sd": 0.333, "flat_in_eight": "D", "least_possible": 0.568, "score_sd": 13},
    **{"centred_rho": 0.693, "first_repair": "B", "wishart_wall": 0.0498, "equal_marginals": "C"},
    **{"obtained_mean": 0.571, "groups_needed": 65, "subtracted_rho": 1.25},
    **{"after_singular_fit": "C", "posterior_tie": "A", "useful_refit": "D"},
    **{"stan_mean_scale": [0.2, 2.39], "best_sentence": "C", "beyond_lkj": "B"},
}


def test_the_public_sheets_keep_their_answers_and_points():
    assert all(bank.question(name).accepts({"value": value}) for name, value in PUBLIC.items())
    points = ["".join(str(q.points) for q in bank.questions(s)) for s in bank.sheets()[:10]]
    assert " ".join(points) == "121312 12132 22312 11323 123112 131212 21321 21223 312111 43111"


def pin(name, version):
    """A digest of what must never change in a question. Its words may."""
    students = [
        Variant(assignment="01-3f9a2c", student=f"s{k}", version=version) for k in range(20)
    ]
    facts = []
    for variant in [
        Variant(),
        *students,
        *(Variant(seed=seed, version=version) for seed in range(100)),
    ]:
        question = bank.question(name, variant)
        if isinstance(question, Choice):
            facts.append([question.answer, *(option.id for option in question.offered)])
        else:
            facts.append(re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?|[<>]", question.code))
    facts += [inputs_digest(bank.question(name, v).calls()) for v in (Variant(), students[0])]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:12]


@pytest.mark.parametrize("name", NAMES)
def test_a_variant_never_changes(name):
    """A question that was revised in version 2 also has the pin "NAME 2", and so on."""
    expected = PINS.get(name)
    for version in range(1, VERSION + 1):
        expected = PINS.get(f"{name} {version}", expected)
        assert expected == pin(name, version), "If it is NEW, add it to tests/answers/pins.json."


def test_a_sheet_is_graded_by_the_version_that_it_names(tmp_path):
    old, new = (Variant(assignment="hw", student="ana", version=v) for v in (1, 2))
    assert bank.question("share_outside", old).prompt != bank.question("share_outside", new).prompt
    for variant in (old, new):
        sheet = answered(
            "12", variant=Variant(assignment="hw", student="ana"), **model("12", variant)
        )
        (sheet["cells"][2]["source"],) = sheet_text.set_up("12", variant)
        work = saved.read(save(tmp_path / "ana.ipynb", checked(sheet)))
        assert work.variant == variant and all(mark.points for mark in marks(work))


def test_sheet_12s_plausible_range_holds_its_own_repaired_model():
    def outside(variant):
        namespace = {"np": np, "stats": stats, "cp": cp}
        exec(
            f"{bank.outline('12').set_up}\n{bank.question('trial_model', variant).code}", namespace
        )
        low, high = Prompt(bank.question("share_outside", variant))("from # to # mmHg")
        return (
            cp.audit(namespace["trial_model"], plausible=(low, high))
            .evidence["prior"]
            .outside.value
        )

    assert outside(Variant(seed=777, version=1)) > 0.2
    assert max(map(outside, [Variant(), *(Variant(seed=seed) for seed in range(770, 780))])) < 0.05


def test_some_variants_in_full():
    ana = Variant(assignment="01-3f9a2c", student="ana")
    assert bank.question("yield_covariance", Variant(seed=1)).code.endswith("0.9 * 0.15 * -0.4")
    assert bank.question("tied_mean", Variant(seed=2)).answer == (6,)
    assert bank.question("posterior_tie", Variant(seed=5)).answer == "D"
    assert ana.key == '[1, null, "01-3f9a2c", "ana"]'
    assert ana.to_data() == {"assignment": "01-3f9a2c", "student": "ana", "version": VERSION}
    assert Variant().to_data() == {"version": 1}


@pytest.mark.parametrize(
    "typed", ["ab12", " AB 12 ", "Ab\t12\n", "ab\u00a012", "\ufeffab12\u200b", "ＡＢ１２"]
)
def test_an_id_is_the_same_however_it_is_spaced_or_capitalised(typed):
    assert Variant(assignment="hw", student=typed) == Variant(assignment="hw", student="ab12")


def test_ids_as_numbers_accents_and_blanks():
    def of(typed):
        return Variant(assignment="hw", student=typed)

    assert of(12345) == of("12 345") != of("012345")
    assert of("Jose\u0301") == of("JOS\u00c9") != of("jose")
    assert all(of(blank).needs_id for blank in ("", "  ", ..., None))


@pytest.mark.parametrize(
    "data",
    [
        *(
            {"version": VERSION + 1},
            {"version": 0},
            {"seed": -1},
            {"seed": 1.5},
            {"seed": True},
            {"student": "a"},
            [],
            "x",
        ),
        *({"assignment": 3}, {"assignment": "a", "seed": 1}, {"picks": ["a"]}, {"other": 1}),
        *({"assignment": "a", "student": "x" * 999}, {"seed": 1, "picks": 3}),
    ],
    ids=lambda data: str(data)[:40],
)
def test_data_that_is_no_variant_is_refused(data):
    with pytest.raises(ValueError):
        Variant.from_data(data)


@pytest.mark.parametrize("sheet", bank.sheets())
def test_a_friends_right_answers_earn_little(sheet):
    """Among 20 students. benchmarks/homework.py measures a larger class."""
    sheets = [bank.questions(sheet, Variant(assignment="hw", student=k)) for k in range(20)]
    answers = []
    for questions in sheets:
        namespace = {"np": np, "stats": stats, "cp": cp}
        exec("\n".join([bank.outline(sheet).set_up, *(q.code for q in questions)]), namespace)
        answers.append([collect(namespace, q.name, q.calls()) for q in questions])
    shares = [
        np.average(
            [q.accepts(answer) for q, answer in zip(sheets[i], answers[j], strict=True)],
            weights=[q.points for q in sheets[i]],
        )
        for i, j in itertools.combinations(range(20), 2)
    ]
    assert np.mean(shares) < 1 / 7 and np.mean(np.array(shares) > 0.334) < 0.04


def look_up(exported, given):
    """All that a web page has to do."""
    for rule in exported["rules"]:
        pairs = zip(given, rule["ranges"], strict=True)
        if all(any(low <= x <= high for low, high in ranges) for x, ranges in pairs):
            return rule["status"], rule["message"]
    return exported["otherwise"]["status"], exported["otherwise"]["message"]


@pytest.mark.parametrize("name", NAMES)
def test_the_export_gives_the_notebooks_feedback(name):
    question = bank.question(name)
    exported = json.loads(json.dumps(for_web(question), allow_nan=False))
    if isinstance(question, Number):
        for mistake in set(question.slips.singles()) - set(question.rarer):
            if np.isfinite(wrong := question.outcome(mistake)).all():
                assert look_up(exported, wrong) == ("wrong", question.mistakes[mistake])
        assert look_up(exported, question.answer) == ("right", "")
        assert look_up(exported, [98765.4] * exported["size"]) == UNKNOWN[:2]
    elif isinstance(question, Choice):
        told = [verdict["message"] for verdict in exported["options"].values()]
        assert told == [option.feedback for option in question.offered]
        assert exported["options"][question.answer]["status"] == "right"
    else:
        assert exported == {"name": name, "kind": "other"}


@pytest.mark.parametrize("name", [n for n in NAMES if isinstance(bank.question(n), Function)])
def test_students_functions_have_one_signature(name):
    """The posted notebook has one blank for all of them."""
    drawn = [bank.question(name, Variant(assignment="hw", student=k)) for k in range(20)]
    assert len({q.code.splitlines()[0] for q in [*drawn, bank.question(name)]}) == 1
