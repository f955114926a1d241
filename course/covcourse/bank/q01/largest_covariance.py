"""The limit that two variances set on a covariance."""

from ...questions import Draw, Number, Slip, steps


def question(draw: Draw) -> Number:
    tau0 = draw(0.7, steps(0.2, 1.6, 0.1, but=(1,)) + [2, 2.5, 3, 4, 5])
    tau1 = draw(0.5, steps(0.2, 1.6, 0.1, but=(1,)))
    v0, v1 = round(tau0**2, 2), round(tau1**2, 2)

    def solve(slip: Slip) -> float:
        return slip(
            tau0 * tau1,
            squared=v0 * v1,
            correlation=1,
            smaller=min(v0, v1),
            larger=max(v0, v1),
            averaged=(v0 + v1) / 2,
            added=tau0 + tau1,
            root_of_sum=(v0 + v1) ** 0.5,
            summed=v0 + v1,
            one_root=tau0 * v1,
            other_root=v0 * tau1,
            two_roots=(tau0 * tau1) ** 0.5,
            determinant=0,
            difference=abs(v0 - v1),
            smaller_scale=min(tau0, tau1),
            larger_scale=max(tau0, tau1),
            halved=v0 * v1 / 2,
            doubled=2 * tau0 * tau1,
        )

    one_root = "Only one variance is under the square root. Both belong there."
    return Number(
        title="The largest covariance that two variances allow",
        points=1,
        section="Checking a covariance matrix",
        prompt=f"""
            Two effects have *variances* {v0} and {v1}. Their covariance matrix is positive
            definite as long as the covariance's magnitude stays below some limit. Set
            `largest_covariance` to that limit.
        """,
        hints=(
            "At the limit, the determinant is zero.",
            r"Or ask what the covariance would be at $\rho = 1$.",
        ),
        code=f"largest_covariance = np.sqrt({v0} * {v1})",
        worked=rf"""
            The determinant ${v0} \times {v1} - \Sigma_{{01}}^2$ is positive while
            $\lvert\Sigma_{{01}}\rvert < {tau0} \times {tau1} = {tau0 * tau1:g}$. At the limit
            itself $\rho = \pm 1$, and the matrix is singular.
        """,
        solve=solve,
        mistakes={
            "squared": "That is the limit for the square of the covariance.",
            "correlation": "That is the limit for a correlation. A covariance has units.",
            "smaller": "The limit depends on both variances, not on the smaller one alone.",
            "larger": "The limit depends on both variances, not on the larger one alone.",
            "averaged": "That is the mean of the variances. The determinant has their product.",
            "added": "You added the scales. A covariance has their product.",
            "root_of_sum": "You added the variances. The determinant has their product.",
        },
        rarer={
            "summed": "That is the sum of the variances. The determinant has their product.",
            "one_root": one_root,
            "other_root": one_root,
            "two_roots": "You took the square root twice. The scales need no further root.",
            "halved": "The covariance is squared in the determinant, not doubled.",
            "doubled": "That is the width of the whole range. The limit is half of it.",
            "determinant": "Zero is the determinant at the limit. Solve for the covariance.",
            "difference": "You subtracted the variances. The determinant has their product.",
            "smaller_scale": "That is the smaller scale alone. A covariance has both.",
            "larger_scale": "That is the larger scale alone. A covariance has both.",
        },
    )
