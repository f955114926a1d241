"""Every question, over many variants: its words, its answer and its known mistakes."""

import json
import re
from functools import cache

import answers
import numpy as np
import pytest
from scipy import stats

import covprior as cp
from covcourse import bank
from covcourse.authoring import notebooks
from covcourse.exercises import Variant
from covcourse.questions import Choice, Design, Function, Number, wording
from covcourse.questions.collect import arguments, collect
from covcourse.questions.function import STANDARD_ERRORS

NAMES = [name for sheet in bank.sheets() for name in bank.outline(sheet).questions]
every_question = pytest.mark.parametrize("name", NAMES)
SEEDS = 200


@cache
def drawn(name):
    return [bank.question(name, Variant(seed=seed)) for seed in range(SEEDS)]


def variants(name):
    """The released question, and each different one that the seeds give."""
    return [bank.question(name), *{q.asks(): q for q in drawn(name)}.values()]


def collected(question, answer):
    """Collect by way of JSON, as a record does."""
    return json.loads(json.dumps(collect({"x": answer}, "x", question.calls())))


@cache
def model_answer(question):
    namespace = {"np": np, "stats": stats, "cp": cp}
    exec(f"{bank.outline(question.sheet).set_up}\n{question.code}", namespace)
    return collected(question, namespace[question.name])


def test_names_are_unique_and_sheets_are_full():
    assert len(set(NAMES)) == len(NAMES)
    for sheet in bank.sheets():
        assert len(bank.questions(sheet)) >= 5
        assert len({type(question) for question in bank.questions(sheet)}) >= 3


@every_question
def test_each_question_points_to_a_real_section(name):
    question = bank.question(name)
    lesson = notebooks.read(notebooks.sheet_path(question.sheet, "lessons"))
    assert f"## {question.section}" in "\n".join(c.source for c in lesson.cells).splitlines()


@every_question
def test_the_words_are_well_formed(name):
    released = bank.question(name)
    for question in variants(name):
        assert (question.title, question.points) == (released.title, released.points)
        assert question.section == released.section and f"`{name}" in question.asks()
        for part in [question.asks(), *question.hints, question.worked]:
            text = wording.markdown(part)
            assert text.endswith((".", "?")) and text.count("`") % 2 == 0, text
            assert text.count("$") % 2 == 0 and text.count("{") == text.count("}"), text
            prose = re.sub(r"\$\$.*?\$\$|\$.*?\$|`[^`]*`", "x", text, flags=re.S)
            assert not re.search(r"[\\{}^]| [.,]|(?<![\w)])-\d|\w\.\.", prose), text
            noise = r"\d{8}|\de[+-]\d|[+-] -|(?<![\d.])-?\d+\.0(?!\d)|\b(nan|inf|None)\b|  "
            assert not re.search(noise, text), text
        assert not re.search(r"\d{10}", question.code)
        assert max(map(len, question.code.splitlines())) <= 90, question.code


@every_question
def test_the_question_varies(name):
    if isinstance(bank.question(name), Choice):
        assert len({(q.prompt, frozenset(q.offered)) for q in drawn(name)}) >= 7
        for letter in "ABCD":
            assert 25 <= [q.answer for q in drawn(name)].count(letter) <= 75
    else:
        assert len(variants(name)) >= 25
        assert len({question.code for question in variants(name)}) >= 25


@every_question
def test_the_model_answer_and_an_independent_one_pass(name):
    for question in variants(name):
        for answer in (model_answer(question), collected(question, answers.right(question))):
            assert question.accepts(answer), question.judge(answer)


def wrong_answers(question):
    """Yield each known mistake's id, and an answer that makes it."""
    if isinstance(question, Choice):
        assert len(question.options) == len({o.text for o in question.offered}) == 4
        for letter, option in question.options.items():
            if letter != question.answer:
                yield option.id, {"value": letter}
    elif isinstance(question, Design):
        for mistake, answer in answers.wrong(question).items():
            if mistake not in question.rarer:
                yield mistake, {"value": answer}
    elif isinstance(question, Number):
        for mistake in set(question.slips.singles()) - set(question.rarer):
            if not np.isnan(values := question.outcome(mistake)).any():
                yield mistake, {"value": list(values)}
    else:
        for mistake in question.slips.singles():
            results = [question.outcome(k, mistake) for k in range(len(question.calls()))]
            error = {"type": "error", "text": "ValueError"}
            yield mistake, {"results": [error if r is None else r.tolist() for r in results]}


@every_question
def test_each_known_mistake_fails_with_its_own_feedback(name):
    seen = set()
    for question in variants(name):
        for mistake, answer in wrong_answers(question):
            verdict = question.judge(answer)
            assert verdict.mistake == mistake and verdict.status != "right", question.asks()
            assert verdict.message.startswith(question.mistakes[mistake])
            seen.add(mistake)
    assert seen >= set(bank.question(name).mistakes)


@pytest.mark.parametrize("name", [n for n in NAMES if bank.question(n).rarer])
def test_a_rarer_mistake_is_named_where_it_stands_alone(name):
    named = set()
    for question in variants(name)[:40]:
        for mistake in set(question.rarer) - named:
            if isinstance(question, Design):
                answer = answers.wrong(question).get(mistake)
            else:
                answer = list(question.outcome(mistake))
            named |= {question.judge({"value": answer}).mistake} & {mistake}
    assert named >= set(bank.question(name).rarer)


@pytest.mark.parametrize(
    ("name", "typed", "mistake"),
    [
        ("study_plan", "[275, 100]", "few_trials"),
        ("shrunk_effects", "lambda d, S: S / (S + np.diag([30**2, 45**2])) @ d", "divided"),
        (
            "reweighted_mean",
            "np.average(r := np.array([0.1, 0.4, 0.6, 0.8]), weights=(1 - r**2) ** 4)",
            "eta_as_power",
        ),
        ("weights_worth", "lambda t, s: worth(pdf(t, s) / pdf(t, scale=1.5))", "loc"),
        ("weights_worth", "lambda t, s: worth(pdf(t, s) / pdf(t, 1.5))", "both_locs"),
    ],
)
def test_a_mistake_as_a_learner_types_it(name, typed, mistake):
    tools = {"np": np, "pdf": stats.halfnorm.pdf, "worth": lambda w: w.sum() ** 2 / (w @ w)}
    question = bank.question(name)
    assert question.judge(collected(question, eval(typed, tools))).mistake == mistake


@pytest.mark.parametrize("name", [n for n in NAMES if not isinstance(bank.question(n), Choice)])
def test_the_public_answer_passes_in_no_other_variant(name):
    public = model_answer(released := bank.question(name))
    for question in variants(name)[1:]:
        if isinstance(question, Function):
            namespace = {"np": np, "stats": stats}
            exec(released.code, namespace)
            public = collected(question, namespace[name])
        assert not question.accepts(public), question.asks()


@pytest.mark.parametrize("name", [n for n in NAMES if getattr(bank.question(n), "draws", 0)])
def test_a_right_simulation_fails_less_than_once_in_a_million(name):
    for question in variants(name)[:4]:
        n, risk = question.draws, 0
        slack = STANDARD_ERRORS * 0.5 / n**0.5
        for k, call in enumerate(question.calls()):
            *args, _, rng = arguments(call)
            truth, share = answers.right(question)(*args, 500_000, rng), question.outcome(k)
            assert abs(truth - share) < 0.003
            risk += stats.binom.cdf(n * (share - slack), n, truth)
            risk += stats.binom.sf(n * (share + slack), n, truth)
        assert risk < 1e-6
