"""Bayes' rule on a grid. A fresh variant asks for a summary of the posterior."""

import numpy as np

from covprior import Array

from ...questions import Draw, Function, Slip, released_inputs, steps

GRID = steps(-0.9, 0.9, 0.1)
FINE_INPUTS = [
    [GRID, [round(0.2 + height / (1 + 8 * (rho - peak) ** 2), 3) for rho in GRID], eta]
    for peak, height, eta in [(0.4, 3, 2), (-0.6, 5, 0.5), (0.1, 0.8, 1.5), (0.8, 4, 0.7)]
]
CUTS = steps(-0.75, 0.75, 0.1)
MEANS = [
    (r"the posterior mean of $\rho$", "rho"),
    (r"the posterior mean of $\lvert\rho\rvert$", "np.abs(rho)"),
    (r"the posterior mean of $\rho^2$", "rho**2"),
]


def question(draw: Draw) -> Function:
    form = draw("all", ["mean", *["above", "below", "beyond"] * 2, *["between"] * 13])
    cut = draw(0, steps(0.15, 0.75, 0.1) if form == "beyond" else CUTS)
    top, mean = draw(0, CUTS), draw(0, range(len(MEANS)))
    draw.require(form != "between" or top > cut + 0.15)
    if form == "all":
        task, last = "an array of posterior probabilities that add up to 1", "posterior"
    elif form == "mean":
        task, last = MEANS[mean][0], f"np.sum(posterior * {MEANS[mean][1]})"
    else:
        event, test = {
            "above": (rf"\rho > {cut}", f"rho > {cut}"),
            "below": (rf"\rho < {cut}", f"rho < {cut}"),
            "beyond": (rf"\lvert\rho\rvert > {cut}", f"np.abs(rho) > {cut}"),
            "between": (rf"{cut} < \rho < {top}", f"({cut} < rho) & (rho < {top})"),
        }[form]
        task, last = f"the posterior probability that ${event}$", f"posterior[{test}].sum()"
    last_hint = {"all": "", "mean": "A mean weights each value by its probability."}.get(
        form, "Then add up the probabilities of the values that meet the condition."
    )

    def solve(slip: Slip, rho: Array, likelihood: Array, eta: float) -> Array:
        base = slip(1 - rho**2, unsquared=1 - rho, bracket=(1 - rho) ** 2)
        prior = slip(
            base ** (eta - 1),
            no_prior=np.ones(len(rho)),
            power_eta=base**eta,
            minus_outside=base**eta - 1,
            no_power=base,
            sign=base ** (1 - eta),
        )
        weights = slip(
            prior * likelihood,
            no_likelihood=prior,
            added=prior + likelihood,
            as_logarithm=prior * np.exp(likelihood),
        )
        posterior = weights / slip(
            weights.sum(),
            unnormalised=1,
            by_peak=weights.max(),
            by_mean=weights.mean(),
            density=weights.sum() * (rho[1] - rho[0]),
            by_prior=prior.sum(),
            by_likelihood=likelihood.sum(),
            separately=prior.sum() * likelihood.sum(),
        )
        if form == "all":
            return posterior
        if form == "mean":
            return slip(posterior @ [rho, np.abs(rho), rho**2][mean], unfinished=posterior)
        inside = {
            "above": rho > cut,
            "below": rho < cut,
            "beyond": np.abs(rho) > cut,
            "between": (cut < rho) & (rho < top),
        }[form]
        return slip(posterior @ inside, other_side=posterior @ ~inside, unfinished=posterior)

    whole = "The probabilities do not add up to 1."
    return Function(
        title="The posterior of a correlation on a grid",
        points=3,
        section="From prior to posterior",
        prompt=f"""
            Write `grid_posterior(rho, likelihood, eta)` for a model with two effects. The array
            `rho` holds evenly spaced values of the correlation, and `likelihood` holds the
            likelihood at each. Weight each value by its LKJ prior density and its likelihood, and
            return {task}. Use NumPy, not `covprior`.
        """,
        hints=(
            r"The prior density is proportional to $(1 - \rho^2)^{\eta - 1}$.",
            f"Multiply, and then divide by the sum. The prior's constant cancels. {last_hint}",
        ),
        code=f"""
            def grid_posterior(rho, likelihood, eta):
                weights = (1 - rho**2) ** (eta - 1) * likelihood
                posterior = weights / weights.sum()
                return {last}
        """,
        worked=f"""
            This is Bayes' rule on a grid, and it is close to what the lesson's explorer does.
            {"" if form == "all" else "Any summary is then a sum over the grid's probabilities."} If
            the likelihood is nearly flat, it cancels too, and you get the prior back.
        """,
        solve=solve,
        inputs=released_inputs("grid_posterior") + ([] if draw.released else FINE_INPUTS),
        mistakes={
            "unnormalised": f"{whole} Divide by their sum.",
            "by_peak": f"{whole} Divide by their sum, not by the largest.",
            "by_mean": f"{whole} Divide by their sum, not by their mean.",
            "density": f"{whole} You made a density: leave out the grid's spacing.",
            "by_prior": f"{whole} Divide by the sum of the products, not by the prior's.",
            "by_likelihood": f"{whole} Divide by the sum of the products, not by the likelihood's.",
            "separately": f"{whole} Multiply first, and divide by the sum last.",
            "no_prior": "The prior is missing: your result does not depend on eta.",
            "no_likelihood": "The likelihood is missing: that is the prior.",
            "added": "You added the prior and the likelihood. Bayes' rule multiplies them.",
            "as_logarithm": "The array holds the likelihood itself, not its logarithm.",
            "power_eta": "You raised the determinant to the power eta. Look at the exponent again.",
            "minus_outside": "Brackets are missing from the exponent: `x**eta - 1` subtracts last.",
            "no_power": "The determinant must be raised to a power that depends on eta.",
            "sign": "The exponent has the wrong sign. A large eta favours weak correlations.",
            "unsquared": "The determinant has the square of rho.",
            "bracket": "Only rho is squared, not the whole bracket.",
            "other_side": "That is the probability of the opposite event.",
            "unfinished": "Those are all the probabilities. The question asks for one summary.",
        },
    )
