"""Fix the marginals, and tune the dependence."""

import numpy as np

import covprior as cp

from ...questions import Design, Draw, Fault, about, above, below, steps


def question(draw: Draw) -> Design:
    mean0 = draw(2, [2, 2.5, 3, 4, 5, 6, 8, 10])
    mean1 = draw(1, [0.4, 0.5, 0.8, 1.2, 1.5, 2, 3])
    dependence = draw(0.65, steps(0.2, 0.9, 0.05))
    draw.require(mean0 > mean1 and mean0 * mean1 != 1)
    apart = mean0 * mean1 / 2
    # For exponential scales, this parabola is within 0.2% of the exact mean.
    centre = float(about(apart * (1 + 0.816 * dependence + 0.184 * dependence**2)))
    reach = 0.05 if draw.released else float(about(centre * 0.0301, 1))
    centre = 1.6 if draw.released else centre
    low, high = centre - reach, centre + reach

    def has_means(prior: cp.JointPrior, *means: float) -> bool:
        x = np.array([0.25, 1, 2.5])
        return prior.dim == 2 and all(
            np.allclose(scale.cdf(mean * x), 1 - np.exp(-x), rtol=0.005)
            for scale, mean in zip(prior.scales, means, strict=True)
        )

    def fault(prior: cp.JointPrior) -> Fault:
        if not has_means(prior, mean0, mean1):
            if has_means(prior, 1 / mean0, 1 / mean1):
                return "rates"
            if any(scale.support()[0] > 0 for scale in prior.scales):
                return "location"
            return "swapped" if has_means(prior, mean1, mean0) else "marginals"
        if prior.corr == cp.LKJ(dim=2, eta=2):
            return "habit"
        if prior.corr != cp.LKJ(dim=2, eta=1):
            return "not_uniform"
        if prior.corr_dependence:
            return "tied_to_rho"
        if prior.scale_dependence in (0, 1):
            return "matched" if prior.scale_dependence else "independent"
        size = prior.cov_abs_mean()[0, 1]
        if below(size, low):
            return "too_small"
        return "too_large" if above(size, high) else None

    return Design(
        title="A joint prior with dependent scales",
        points=2,
        section="Scales that rise and fall together",
        prompt=rf"""
            Set `linked_prior` to a `cp.JointPrior` in which:

            - $\tau_0$ is exponential with mean {mean0}, as in `cp.exponential(mean={mean0})`, and
              $\tau_1$ is exponential with mean {mean1};
            - $\rho$ is uniform and independent of the scales;
            - the mean absolute covariance is between {low:g} and {high:g}.

            There is no formula for this, so find it by trial.
        """,
        hints=(
            "The marginals are fixed, so only `scale_dependence` is left to choose.",
            "Try a few values between 0 and 1, and print `.cov_abs_mean()[0, 1]` for each.",
        ),
        code=f"""
            linked_prior = cp.JointPrior(
                [cp.exponential(mean={mean0}), cp.exponential(mean={mean1})],
                cp.LKJ(dim=2, eta=1),
                scale_dependence={dependence},
            )
        """,
        worked=rf"""
            Independent scales give ${mean0} \times {mean1} \times 0.5 = {apart:g}$, and matched
            scales give {2 * apart:g}. The mean rises steadily between them, and a dependence of
            {dependence} gives about {centre:g}. So the same marginals allow a twofold range.
        """,
        kind="JointPrior",
        fault=fault,
        mistakes={
            "rates": "You gave the means as rates. A rate is one over the mean.",
            "swapped": "The two scale priors are swapped: the intercept's comes first.",
            "marginals": "The marginals have changed. Keep both scale priors as they are given.",
            "not_uniform": "The correlation is not uniform. Which eta makes it so for two effects?",
            "tied_to_rho": "Your scales depend on the correlation. Leave `corr_dependence` at 0.",
            "independent": "Your scales are independent. Set `scale_dependence`.",
            "matched": "Your scales are fully matched. Look between the two extremes.",
            "too_small": "The mean absolute covariance is too small: raise `scale_dependence`.",
            "too_large": "The mean absolute covariance is too large: lower `scale_dependence`.",
        },
        rarer={
            "location": "A scale prior starts above zero. SciPy's first argument is a location.",
            "habit": "The familiar eta of 2 favours weak correlations. It is not uniform.",
        },
        steering=("too_small", "too_large"),
    )
