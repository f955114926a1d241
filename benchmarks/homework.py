"""What a friend's right answers earn in an assignment, and how long a variant takes to draw.

Usage: python benchmarks/homework.py [STUDENTS]

Each student's model answers are judged on each other student's sheet.
"""

import itertools
import sys
import time

import numpy as np
from scipy import stats

import covprior as cp
from covcourse import bank
from covcourse.exercises import Variant
from covcourse.questions import Question
from covcourse.questions.collect import collect


def right_answers(questions: list[Question]) -> list[dict]:
    """Collect the model answers to one student's sheet."""
    namespace = {"np": np, "stats": stats, "cp": cp}
    exec(bank.outline(questions[0].sheet).set_up, namespace)
    exec("\n".join(question.code for question in questions), namespace)
    return [collect(namespace, question.name, question.calls()) for question in questions]


def main(students: int) -> None:
    """Print a row for each sheet."""
    print("| Sheet | Mean share | Pairs above a third | Worst pair | Draw (ms) | Judge (ms) |")
    print("|:--|--:|--:|--:|--:|--:|")
    for sheet in bank.sheets():
        bank.questions(sheet)  # Imports are not part of a draw.
        start = time.process_time()
        sheets = [
            bank.questions(sheet, Variant(assignment="hw", student=k)) for k in range(students)
        ]
        drawing = (time.process_time() - start) / students
        answers = [right_answers(questions) for questions in sheets]
        start = time.process_time()
        for questions, own in zip(sheets, answers, strict=True):
            assert all(q.judge(a).status == "right" for q, a in zip(questions, own, strict=True))
        judging = (time.process_time() - start) / students
        shares = np.array(
            [
                np.average(
                    [q.accepts(answer) for q, answer in zip(sheets[i], answers[j], strict=True)],
                    weights=[q.points for q in sheets[i]],
                )
                for i, j in itertools.combinations(range(students), 2)
            ]
        )
        print(
            f"| {sheet} | {shares.mean():.1%} | {np.mean(shares > 0.334):.1%} | {shares.max():.0%} "
            f"| {1000 * drawing:.1f} | {1000 * judging:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 60)
