"""A sentence for the paper that matches the script."""

from ...questions import Choice, Draw, Option, steps


def question(draw: Draw) -> Choice:
    centre, rate = draw(135, steps(125, 150, 5)), draw(0.25, [0.1, 0.2, 0.25, 0.5])
    size, eta = draw(9, [4, 9, 16]), draw(2, [2, 3, 4])
    claims = [
        (
            f"The mean pressure in week 6 had a normal prior centred at {centre} mmHg.",
            f"The mean pressure in week 0 had a normal prior centred at {centre} mmHg.",
            "week_zero",
            "brms puts the prior of class Intercept at the mean of the predictor.",
        ),
        (
            f"The SD between clinics had an exponential prior with mean {1 / rate:g} mmHg.",
            f"The SD between clinics had an exponential prior with mean {rate} mmHg.",
            "rate",
            "Stan's exponential takes a rate, not a mean.",
        ),
        (
            f"The residual SD had a half-normal({size}) prior, in mmHg.",
            f"The residual SD had a half-normal({size**0.5:g}) prior, in mmHg.",
            "variance",
            "Stan's normal takes a standard deviation, not a variance.",
        ),
        (
            f"The patients' correlation had an LKJ({eta}) prior, which favours weak values.",
            f"The patients' correlation had an LKJ({eta}) prior, which favours positive values.",
            "sign",
            "Every LKJ prior is symmetric in the sign.",
        ),
    ]
    true = draw(1, range(4))
    options = [
        Option("right", right) if k == true else Option(name, wrong, feedback)
        for k, (right, wrong, name, feedback) in enumerate(claims)
    ]
    return Choice(
        title="Check a methods paragraph against its script",
        points=1,
        section="Hand it over",
        prompt=f"""
            The registered script keeps the formula, and has these lines among its priors:

            ```r
            prior(normal({centre}, 8), class = Intercept) +
            prior(exponential({rate}), class = sd, group = clinic) +
            prior(normal(0, {size}), class = sigma) + prior(lkj({eta}), class = cor)
            ```

            Your colleague has written the paragraph by hand. Only one of its sentences matches the
            script. Which?
        """,
        offered=draw.shuffled(options),
        hints=(
            "Translate each line yourself, before you read the sentences again.",
            "Think of the centring, of rates and means, of SDs and variances, and of symmetry.",
        ),
        worked=f"""
            The intercept's prior is for week 6, the mean of the weeks. The exponential has mean
            {1 / rate:g}, and the half-normal has $s = {size}$. LKJ({eta}) favours weak correlations
            of either sign. A paragraph from `methods()` starts from the model itself, and so
            avoids such slips.
        """,
    )
