"""The prior-predictive SD of an outcome."""

from math import pi

from ...questions import Draw, Number, Slip, about, steps, total


def question(draw: Draw) -> Number:
    s0, s1 = draw(4, steps(2, 9)), draw(1.2, steps(0.4, 1.6, 0.1, but=(1,)))
    sigma, month = draw(3, steps(2, 7)), draw(10, [5, 6, 8, 9, 10, 12, 15, 18, 20])
    terms = s0**2, (month * s1) ** 2, sigma**2
    draw.require(terms[1] > 0.501 * sum(terms))

    def solve(slip: Slip) -> float:
        mean = slip.constant((2 / pi) ** 0.5, rough=0.8)
        moment = slip(1, squared_means=mean**2, spreads=1 - mean**2)
        intercept = slip(s0**2, no_intercept=0)
        slope = slip(
            (month * s1) ** 2,
            no_predictor=s1**2,
            predictor_unsquared=month * s1**2,
            scale_unsquared=month**2 * s1,
            no_slope=0,
        )
        effects = moment * (intercept + slope) + slip(0, rho_one=2 * month * s0 * s1)
        variance = effects + slip(sigma**2, no_noise=0, noise_unsquared=sigma)
        added = s0 + month * s1 + sigma
        return slip(
            variance**0.5,
            variance=variance,
            sds_added=added,
            unsquared=added**0.5,
            halved=variance / 2,
            noise_outside=effects**0.5 + sigma,
        )

    return Number(
        title="The prior-predictive SD of an outcome",
        points=2,
        section="From the prior to outcomes",
        prompt=f"""
            Pupils' scores follow a Gaussian model with a random intercept and a random slope for
            months of schooling. The scales are half-normal, with $s_0 = {s0}$ points and
            $s_1 = {s1}$ points/month. The correlation has an LKJ prior, and all three are
            independent. The residual SD is {sigma} points, and the fixed effects are known. Set
            `score_sd` to the exact prior-predictive SD of a score at month {month}, by formula
            and not by simulation.
        """,
        hints=(
            "Add up variances: one from the intercept, one from the slope and one from the noise.",
            r"The slope contributes $x^2 E(\tau_1^2)$. The covariance has mean zero.",
        ),
        code=f"score_sd = np.sqrt({s0}**2 + ({month} * {s1}) ** 2 + {sigma}**2)",
        worked=f"""
            The variance is ${total(*terms)} = {sum(terms):g}$, so the SD is
            {about(sum(terms) ** 0.5)} points. The smallest-looking number, {s1}, supplies
            {terms[1] / sum(terms):.0%} of the variance.
        """,
        solve=solve,
        mistakes={
            "variance": "That is the variance; the question asks for the standard deviation.",
            "sds_added": "Standard deviations do not add. Add the variances.",
            "no_predictor": "The slope's scale must be multiplied by the predictor.",
            "no_noise": "The residual noise is missing.",
            "predictor_unsquared": "The predictor must be squared, along with the slope's scale.",
            "squared_means": "You used each scale's squared mean. You need the mean of its square.",
            "rho_one": "You added a covariance as if rho were 1. Under LKJ its mean is zero.",
        },
        rarer={
            "spreads": "You used each scale's variance. You need the mean of its square.",
            "no_intercept": "The intercept's variance is missing.",
            "no_slope": "The slope's part is missing: that is the SD at month 0.",
            "scale_unsquared": "The slope's scale must be squared, along with the predictor.",
            "noise_unsquared": "The residual SD must be squared too, before it is added.",
            "noise_outside": "The noise adds its variance under the root, not its SD outside.",
            "unsquared": "You added the standard deviations under the root. Square each first.",
            "halved": "`**1/2` raises to the power 1 and then halves. Write `**0.5`.",
        },
    )
