"""From arrows to a correlation matrix. A fresh variant lengthens the diagonal first."""

import numpy as np

from covprior import Array

from ...questions import Draw, Function, Slip, released_inputs, steps


def question(draw: Draw) -> Function:
    form = draw("plain", ["multiply", "add"])
    number = draw(0, steps(1.2, 4, 0.1))
    if form == "plain":
        task, line, why = "Scale", [], ""
    else:
        step = (
            f"multiply each diagonal entry by {number}"
            if form == "multiply"
            else f"add {number} to each diagonal entry"
        )
        task = f"First {step}. Then scale"
        extra = (
            f"{number - 1:g} * np.diag(np.diag(A))"
            if form == "multiply"
            else f"{number} * np.eye(len(A))"
        )
        line = [f"A = A + {extra}"]
        why = "A longer diagonal turns the arrows away from each other, toward the identity."

    def solve(slip: Slip, A: Array) -> Array:
        if form != "plain":
            longer = (number - 1) * np.diag(A) if form == "multiply" else np.full(len(A), number)
            A = slip(
                A + np.diag(longer), unchanged=A, everywhere=A + number if form == "add" else None
            )
        lengths = np.linalg.norm(A, axis=1)
        L = A / slip(
            lengths[:, None],
            unscaled=1,
            no_keepdims=lengths,
            columns=np.linalg.norm(A, axis=0),
            no_root=lengths[:, None] ** 2,
            whole_norm=np.linalg.norm(A),
            row_sums=A.sum(axis=1, keepdims=True),
            by_diagonal=np.diag(A)[:, None],
            multiplied=1 / lengths[:, None],
        )
        return slip(
            L @ L.T,
            factor=L,
            wrong_side=L.T @ L,
            lengths_only=np.outer(lengths, lengths),
            entrywise=L * L.T,
            no_transpose=L @ L,
        )

    lines = [*line, "L = A / np.linalg.norm(A, axis=1, keepdims=True)", "return L @ L.T"]
    return Function(
        title="A correlation matrix from a Cholesky factor",
        points=2,
        section="How a draw is built",
        prompt=f"""
            Write `rows_to_correlation(A)`. It gets a lower-triangular array with a positive
            diagonal, whose rows are arrows of any length. {task} each row to length 1 to get a
            Cholesky factor, and return the correlation matrix that belongs to it. Use NumPy, not
            `covprior`.
        """,
        hints=(
            """`np.linalg.norm(A, axis=1, keepdims=True)` is a column that holds the length of each
            row.""",
            r"The correlations are the dot products of the scaled rows: $R = LL^\mathsf{T}$.",
        ),
        code="\n    ".join(["def rows_to_correlation(A):", *lines]),
        worked=rf"""
            {why} Rows of length 1 put ones on the diagonal. Any combination has variance
            $v^\mathsf{{T}} L L^\mathsf{{T}} v$, the squared length of $L^\mathsf{{T}} v$, and that
            is positive because $L$ is invertible. So the result is always valid.
        """,
        solve=solve,
        inputs=released_inputs("rows_to_correlation"),
        mistakes={
            "unscaled": "The rows were not scaled to length 1, so the diagonal is not all ones.",
            "factor": "You returned the Cholesky factor. One step remains.",
            "wrong_side": "The transpose is on the wrong side: that multiplies the columns.",
            "no_keepdims": "The row lengths were applied to the columns. Use keepdims=True.",
            "entrywise": "The correlations are all zero: `*` multiplies entry by entry.",
            "no_transpose": "The transpose is missing, so the result is not even symmetric.",
            "columns": "You scaled the columns to length 1. The arrows are the rows: axis=1.",
            "no_root": "You divided by the squared lengths. A length needs the square root.",
            "whole_norm": "You divided by one norm for the whole array. Each row has its own.",
            "row_sums": "A row's length is not its sum. Square, add, and take the root.",
            "by_diagonal": "You divided each row by its diagonal entry, not by its length.",
            "multiplied": "You multiplied each row by its length. Divide by it.",
            "unchanged": "You used A as it came. Lengthen its diagonal first.",
            "everywhere": "You added the number to every entry. Only the diagonal gets it.",
            "lengths_only": "You used the lengths in place of the rows. Divide A by them.",
        },
    )
