"""Test a matrix by its eigenvalues. A fresh variant changes the matrix first."""

import numpy as np

from covprior import Array

from ...questions import Draw, Function, Slip, released_inputs, steps

OUT_OF_RANGE = [[[[1, 1.5], [1.5, 1]]]]
# Equal correlations, in steps fine enough to tell the variants apart.
LADDER = [[[[1, r, r], [r, 1, r], [r, r, 1]]] for r in steps(-0.487, 0.663, 0.025)]


def question(draw: Draw) -> Function:
    change = draw("none", ["stretch", "add to all", "add to first"])
    if change == "stretch":
        size = draw(0, steps(1.1, 1.9, 0.1))
        task = f"""Measurement error has weakened the correlations, so multiply each entry off the
            diagonal by {size}. Return `True` if the corrected matrix"""
        lines = [f"changed = {size} * R", "np.fill_diagonal(changed, 1)"]
        first_hint = "Build the corrected matrix first, and keep its diagonal at 1."
    elif change == "none":
        size, task, lines = 0, "It returns `True` if the matrix", []
        first_hint = "The determinant is not enough from four effects on."
    else:
        everyone = change == "add to all"
        size = draw(0, steps(0.22, 0.82, 0.05) if everyone else steps(0.47, 0.92, 0.05))
        partners = "each of the others" if everyone else "the first effect and 0 with the others"
        task = f"""Add one more effect, whose correlation is {size} with {partners}. Return `True`
            if the enlarged matrix"""
        where = ":-1" if everyone else "0"
        lines = [
            "changed = np.eye(len(R) + 1)",
            "changed[:-1, :-1] = R",
            f"changed[-1, {where}] = changed[{where}, -1] = {size}",
        ]
        first_hint = "Start from `np.eye(len(R) + 1)`, and fill in `R`, the new row and the column."
    lines.append(f"return np.linalg.eigvalsh({'changed' if lines else 'R'}).min() > 1e-12")

    def changed(R: Array) -> Array:
        if change == "stretch":
            return size * R + (1 - size) * np.eye(len(R))
        larger = np.eye(len(R) + 1)
        larger[:-1, :-1] = R
        others = slice(-1) if change == "add to all" else 0
        larger[-1, others] = larger[others, -1] = size
        return larger

    def on_edge(R: Array) -> bool:
        """The public sheet's one singular matrix is all ones, where arithmetic is exact."""
        return change != "none" and bool(abs(np.linalg.eigvalsh(changed(R))[0]) < 1e-9)

    def solve(slip: Slip, R: Array) -> object:
        if change != "none":
            R = slip(changed(R), unchanged=R)
        values = np.linalg.eigvalsh(R)
        valid = values[0] > 1e-12
        return slip(
            valid,
            determinant=values.prod() > 1e-12,
            entries=np.abs(np.triu(R, 1)).max() < 1,
            entries_or_edge=np.abs(R).max() <= 1 if draw.released else None,
            singular=values[0] > -1e-9 if draw.released else None,
            all_first=np.abs(values).min() > 1e-12 if draw.released else None,
            largest=True,
            positive_entries=R.min() > 0,
            opposite=not valid,
            each=values > 1e-12,
            eigenvalue=values[0],
        )

    return Function(
        title="Test whether a correlation matrix is valid",
        points=3,
        section="A positive determinant is not enough",
        prompt=f"""
            Write `is_valid(R)`. It gets a symmetric NumPy array of any dimension, with ones on its
            diagonal. {task} is positive definite, and `False` if not. Use NumPy, not `covprior`.
        """,
        hints=(first_hint, "`np.linalg.eigvalsh(R)` gives the eigenvalues of a symmetric matrix."),
        code="\n    ".join(["def is_valid(R):", *lines]),
        worked="""
            A symmetric matrix is positive definite exactly when its smallest eigenvalue is above
            zero. Comparing with a tiny positive number keeps rounding error from passing a
            singular matrix.
        """,
        solve=solve,
        on_edge=on_edge,
        inputs=released_inputs("is_valid") + OUT_OF_RANGE + ([] if draw.released else LADDER),
        mistakes={
            "determinant": "A positive determinant is not enough: two negative eigenvalues cancel.",
            "entries": "Entries between -1 and 1 are not enough. They must also fit together.",
            "entries_or_edge": "Entries from -1 to 1 are not enough. They must also fit together.",
            "singular": "You accept a singular matrix. The smallest eigenvalue must be above zero.",
            "all_first": "That only asks whether any eigenvalue is zero. Compare first, and then "
            "combine: `(values > 0).all()`, not `values.all() > 0`.",
            "largest": "Your function accepts everything. The test must be that the smallest "
            "eigenvalue is positive, so compare each one before you combine them.",
            "positive_entries": "Positive definite is about the eigenvalues, "
            "not about the entries.",
            "opposite": "True and False are the wrong way round.",
            "each": "That is one answer for each eigenvalue. Combine them with `np.all`.",
            "eigenvalue": "That is the smallest eigenvalue. Return whether it is above zero.",
            "unchanged": "You tested R as it came. Change it first, as the question says.",
        },
    )
