"""How often the feedback names the mistake in a wrong answer.

Usage: python benchmarks/feedback.py [tuning | held_out] [--list]

A language model wrote the answers in wrong_answers/ from the public sheets' prompts and hints,
without sight of the bank. They were split at random. The bank was extended with the tuning half
in view, and only then run on the held-out half. `--list` prints each answer beside its feedback.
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
from covcourse.exercises import bank, typos
from covcourse.exercises.collect import collect
from covcourse.exercises.questions import Design

NAMED = "The mistake is named"
FORM = "Its form is explained: a wrong shape, type or spelling"
CONDITION = "Only the condition that a design misses is given"
UNNAMED = "Not named"
ACCEPTED = "Accepted as right"
# These ids of designs say what is missed, and not why.
CONDITIONS = {
    *("misses", "median", "intercept", "slope", "tutoring", "correlation", "marginals"),
    *("too_small", "too_large", "too_loose", "too_strict", "not_uniform", "dimension"),
}


def outcome(name: str, code: str) -> tuple[str, str]:
    """Run an answer as a sheet would. Return the kind of feedback, and its words."""
    question, namespace = bank.question(name), {"np": np, "stats": stats, "cp": cp}
    # The writer could not know that LKJ wants names. Mend that, to reach the mistake it meant.
    code = re.sub(r"LKJ\(([\d.]+), (?:eta=)?", r"LKJ(dim=\1, eta=", code)
    linecache.cache["cell"] = (len(code), None, code.splitlines(keepends=True), "cell")
    try:
        with np.errstate(all="ignore"):
            exec(compile(code, "cell", "exec"), namespace)
    except Exception as error:
        words = typos.explain(code, name)
        return (FORM, words) if words else (UNNAMED, f"{type(error).__name__}: {error}")
    verdict = question.judge(collect(namespace, name, question.calls()))
    if verdict.status == "right":
        return ACCEPTED, ""
    if verdict.mistake:
        only_condition = isinstance(question, Design) and verdict.mistake in CONDITIONS
        return CONDITION if only_condition else NAMED, verdict.message
    if verdict.status == "error":  # Python's own words count for nothing; advice follows them.
        advised = len(re.sub(r"\nYour line.*", "", verdict.message).splitlines()) > 1
        return FORM if advised else UNNAMED, verdict.message
    vague = ("not a mistake I recognise", "which is not right", "is not right. The rest")
    if any(words in verdict.message for words in vague):
        return UNNAMED, verdict.message
    return FORM, verdict.message


def main() -> None:
    """Print the share of each kind of feedback."""
    half = next((word for word in sys.argv[1:] if word != "--list"), "held_out")
    answers = json.loads((Path(__file__).parent / f"wrong_answers/{half}.json").read_bytes())
    counts: Counter[str] = Counter()
    for answer in answers:
        kind, words = outcome(answer["question"], answer["code"])
        counts[kind] += 1
        if "--list" in sys.argv:
            print(f"[{kind}]\n{answer['code']}\nMeant: {answer['mistake']}\nTold: {words}\n")
    for kind in (NAMED, FORM, CONDITION, UNNAMED, ACCEPTED):
        print(f"{counts[kind]:4} of {len(answers)}  {counts[kind] / len(answers):4.0%}  {kind}")


if __name__ == "__main__":
    main()
