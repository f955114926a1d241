"""No verdict hangs on rounding: every way that the lessons teach passes, in every variant."""

import re

import numpy as np
import pytest
from answers import Prompt
from scipy import stats

import covprior as cp
from covcourse import bank
from covcourse.exercises import Variant
from covcourse.questions import Design, Function, Number
from covcourse.questions.collect import collect

SEEDS = 200


def of_kind(kind):
    found = [q for sheet in bank.sheets() for q in bank.questions(sheet) if isinstance(q, kind)]
    return [question.name for question in found if not getattr(question, "draws", 0)]


def variants(name):
    drawn = (bank.question(name, Variant(seed=seed)) for seed in [1005, *range(SEEDS)])
    return [bank.question(name), *{question.asks(): question for question in drawn}.values()]


def run(question, code, **names):
    namespace = {"np": np, "stats": stats, "cp": cp} | names
    exec(f"{bank.outline(question.sheet).set_up}\n{code}", namespace)
    return namespace[question.name]


def passes(question, answer):
    return question.accepts(collect({"x": answer}, "x", question.calls()))


def three_digits(value):
    return float(f"{value:.3g}")


def has_cholesky(R):
    try:
        np.linalg.cholesky(R)
    except np.linalg.LinAlgError:
        return False
    return True


TESTS_OF_VALIDITY = {
    "smallest eigenvalue": lambda R: np.linalg.eigvalsh(R).min() > 0,
    "with a margin": lambda R: np.linalg.eigvalsh(R).min() > 1e-8,
    "general eigenvalues": lambda R: (np.linalg.eigvals(R).real > 0).all(),
    "with eigenvectors": lambda R: np.linalg.eigh(R)[0][0] > 0,
    "leading determinants": lambda R: all(
        np.linalg.det(R[: k + 1, : k + 1]) > 0 for k in range(len(R))
    ),
    "Cholesky": has_cholesky,
}


@pytest.mark.parametrize("method", TESTS_OF_VALIDITY)
def test_every_test_of_validity_passes(method):
    for question in variants("is_valid"):
        code, count = re.subn(r"np.linalg.eigvalsh(\(\w+\)).*", r"test\1", question.code)
        answer = run(question, code, test=TESTS_OF_VALIDITY[method])
        assert count == 1 and passes(question, answer), question.variant


@pytest.mark.parametrize("name", of_kind(Function))
def test_a_functions_verdict_survives_errors_in_the_last_digits(name):
    """Another order of arithmetic is like a tiny change in the arguments."""
    for question in variants(name)[name == "is_valid" :]:  # Its public edge case is exact.
        answer = run(question, question.code)
        for factor in (1 - 1e-11, 1 + 1e-11):

            def nudged(*args, answer=answer, factor=factor):
                return answer(*(np.where(np.abs(a) == 1, a, a * factor)[()] for a in args))

            assert passes(question, nudged), question.variant


@pytest.mark.parametrize("name", of_kind(Number))
def test_a_number_passes_with_three_digits_or_errors_in_the_last(name):
    for question in variants(name):
        exact = np.array(question.answer)
        short = exact if question.whole else [three_digits(x) for x in exact]
        for answer in (short, exact + 1e-12, exact - 1e-12):
            assert passes(question, answer), question.variant


def test_rounding_up_a_count_of_groups_is_safe_in_any_order():
    for question in variants("groups_needed"):
        error = Prompt(question)("no more than #")
        for least in (1 / error**2, (1 / error) ** 2, error**-2, 1 / (error * error)):
            assert passes(question, np.ceil(least + 1)) and passes(question, np.ceil(least) + 1)
        assert passes(question, next(J for J in range(2, 999) if 1 / np.sqrt(J - 1) <= error))


class Rounding:
    """covprior, for a learner who types three digits of each number that they worked out."""

    def __getattr__(self, name):
        if name == "LKJ":
            return RoundedLKJ()
        if name in ("half_normal", "scale_between"):
            return lambda *args, **more: getattr(cp, name)(*map(three_digits, args), **more)
        return getattr(cp, name)


class RoundedLKJ:
    def __call__(self, dim, eta):
        return cp.LKJ(dim=dim, eta=three_digits(eta))

    def from_statement(self, **statement):
        return self(statement["dim"], cp.LKJ.from_statement(**statement).eta)


@pytest.mark.parametrize(
    "name",
    [
        n
        for n in of_kind(Design)
        if re.search(r"half_normal|LKJ", bank.question(n).code) and n != "two_widths"
    ],
)
def test_a_design_passes_with_three_digits(name):
    for question in variants(name)[:40]:
        for z in ("1.64", "1.65") if "1.645" in question.code else ("",):
            answer = run(question, question.code.replace("1.645", z), cp=Rounding())
            assert passes(question, answer), question.variant


def test_one_effect_takes_a_bare_scale_or_a_joint_prior():
    question = bank.question("trial_model")
    joint, count = re.subn(r'(?<="clinic": )(.*),', r"cp.JointPrior([\1]),", question.code)
    assert count == 1 and all(passes(question, run(question, c)) for c in (question.code, joint))


@pytest.mark.parametrize(
    "name, on_paper",
    [
        ("plain_correlation", 0.6 * (0.55 * 0.35) ** 0.5),
        ("pilot_factor", np.exp(1.645 * 0.26)),
    ],
)
def test_steps_rounded_to_two_digits_as_in_the_lesson(name, on_paper):
    assert bank.question(name).judge({"value": on_paper}).status == "right"
