"""How often the feedback names the mistake in a wrong answer.

Usage: python benchmarks/feedback.py [tuning | held_out] [--list]

A language model wrote the answers in wrong_answers/ from the public sheets' prompts and hints,
without sight of the bank. The bank was extended with the tuning set in view, and only then run on
the held-out set. Writers repeat each other, so held-out answers whose code is not in the tuning
set are also counted apart. `--list` prints each answer beside its feedback.
"""

import json
import linecache
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import stats

import covprior as cp
from covcourse import bank
from covcourse.questions import Design, typos
from covcourse.questions.collect import collect

NAMED = "The mistake is named"
FORM = "Its form is explained: a wrong shape, type or spelling"
CONDITION = "Only the condition that a design misses is given"
UNNAMED = "Not named"
ACCEPTED = "Accepted as right"
# These ids of designs say what is missed, and not why.
CONDITIONS = {
    *("misses", "median", "intercept", "slope", "tutoring", "correlation", "marginals"),
    *("too_small", "too_large", "too_loose", "too_strict", "not_uniform", "dimension"),
    *("other", "tails", "patients", "slopes", "clinics", "intercept_scale", "slope_scale"),
    *("known", "formula", "default", "elsewhere", "two"),
}


def outcome(name: str, code: str) -> tuple[str, str]:
    """Run an answer as a sheet would. Return the kind of feedback, and its words."""
    question, namespace = bank.question(name), {"np": np, "stats": stats, "cp": cp}
    exec(bank.outline(question.sheet).set_up, namespace)
    # The first writer could not know that LKJ wants names. Mend that, to reach its mistake.
    code = re.sub(r"LKJ\(([\d.]+), (?:eta=)?", r"LKJ(dim=\1, eta=", code)
    linecache.cache["cell"] = (len(code), None, code.splitlines(keepends=True), "cell")
    try:
        with np.errstate(all="ignore"):
            exec(compile(code, "cell", "exec"), namespace)
    except Exception as error:
        words = typos.explain(code, name)
        return (FORM, words) if words else (UNNAMED, f"{type(error).__name__}: {error}")
    verdict = question.judge(collect(namespace, name, question.calls())).given_code(code)
    if verdict.status == "right":
        return ACCEPTED, ""
    if verdict.mistake:
        only_condition = isinstance(question, Design) and verdict.mistake in CONDITIONS
        return CONDITION if only_condition else NAMED, verdict.message
    if verdict.status == "error":  # Python's own words count for nothing; advice follows them.
        advised = len(re.sub(r"\nYour line.*", "", verdict.message).splitlines()) > 1
        return FORM if advised else UNNAMED, verdict.message
    if typos.explain_silent(code):
        return FORM, verdict.message
    vague = ("not a mistake I recognise", "which is not right", "is not right. The rest")
    if any(words in verdict.message for words in vague):
        return UNNAMED, verdict.message
    return FORM, verdict.message


def load(name: str) -> dict[str, dict[str, str]]:
    """Return a set's answers, by their code without spaces."""
    answers = json.loads((Path(__file__).parent / f"wrong_answers/{name}.json").read_bytes())
    return {"".join(answer["code"].split()): answer for answer in answers}


def main() -> None:
    """Print the count of each kind of feedback."""
    answers = load("tuning" if "tuning" in sys.argv else "held_out")
    unseen = answers.keys() - load("tuning").keys()
    kinds = {}
    for key, answer in answers.items():
        kinds[key], words = outcome(answer["question"], answer["code"])
        if "--list" in sys.argv:
            print(f"[{kinds[key]}]\n{answer['code']}\nMeant: {answer['mistake']}\nTold: {words}\n")
    of_all, of_unseen = Counter(kinds.values()), Counter(kinds[key] for key in unseen)
    print(f"| Feedback | Of all {len(answers)} | Of the {len(unseen)} with new code |")
    print("|:--|--:|--:|")
    for kind in (NAMED, FORM, CONDITION, UNNAMED, ACCEPTED):
        print(f"| {kind} | {of_all[kind]} | {of_unseen[kind]} |")


if __name__ == "__main__":
    main()
