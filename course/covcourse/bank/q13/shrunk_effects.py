"""Shrinkage of two effects as code. A fresh variant has other standard errors."""

import numpy as np

from covprior import Array

from ...questions import Draw, Function, Slip, steps

INPUTS = [
    [[60, 0], [[900, 300], [300, 400]]],
    [[-40, 70], [[400, -360], [-360, 1600]]],
    [[50, -30], [[625, 0], [0, 225]]],
    [[20, 90], [[2500, 1200], [1200, 900]]],
]


def question(draw: Draw) -> Function:
    first, second = draw(30, steps(16, 34, 2)), draw(45, steps(37, 65, 2))
    draw.require((first, second) != (30, 45))
    errors = np.array([first, second])

    def solve(slip: Slip, d: Array, Sigma: Array) -> Array:
        noise = slip(
            np.diag(errors**2),
            unsquared=np.diag(errors),
            swapped=np.diag(errors[::-1] ** 2),
            broadcast=np.tile(errors**2, (2, 1)),
        )
        inverse = np.linalg.inv(Sigma + noise)
        kept = slip(
            Sigma @ inverse,
            order=inverse @ Sigma,
            separately=np.diag(np.diag(Sigma) / np.diag(Sigma + noise)),
            starred=Sigma * inverse,
            divided=Sigma / (Sigma + noise),
            removed=noise @ inverse,
        )
        return kept @ d

    return Function(
        title="Shrink one person's two estimates",
        points=3,
        section="Shrinkage: what the covariance is for",
        prompt=rf"""
            One task is noisier than the other. An own estimate has a standard error of {first} ms
            in the first and {second} ms in the second, and the two errors are independent. So the
            lesson's $VI$ becomes a diagonal matrix with two different variances.

            Write `shrunk_effects(d, Sigma)`. It takes one person's two own estimates, measured from
            the average, and the covariance matrix of the true effects. It returns the model's two
            estimates for that person. Use NumPy, not `covprior`.
        """,
        hints=(
            "`np.diag` makes a diagonal matrix from a list, and `np.linalg.inv` inverts a matrix.",
            r"With $N$ for the noise's matrix, the estimate is $\Sigma(\Sigma + N)^{-1}d$.",
        ),
        code=f"""
            def shrunk_effects(d, Sigma):
                noise = np.diag([{first}**2, {second}**2])
                return Sigma @ np.linalg.inv(Sigma + noise) @ d
        """,
        worked=r"""
            The noise adds to the diagonal only. With a diagonal $\Sigma$, each estimate is just
            multiplied by its reliability. Otherwise each also borrows from the other. With
            $d = (60, 0)$ and a positive covariance, the second estimate rises above zero.
        """,
        solve=solve,
        inputs=INPUTS,
        mistakes={
            "unsquared": "The noise's matrix holds variances. Square the standard errors.",
            "swapped": "The two standard errors are in the wrong order.",
            "broadcast": "The noise was added to the covariance too. Put it on the diagonal only.",
            "order": "The order of the matrices matters: the inverse acts on d first, then Sigma.",
            "separately": "You shrank each effect by itself, so neither borrows from the other.",
            "starred": "`*` multiplies entry by entry. A product of matrices needs `@`.",
            "divided": "`/` divides entry by entry. For matrices, multiply by the inverse.",
            "removed": "That is the part that the model takes for noise, not the part it keeps.",
        },
    )
