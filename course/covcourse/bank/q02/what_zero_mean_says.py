"""What independent inputs do and do not imply for the entries of Sigma."""

from ...questions import Choice, Draw, Option


def question(draw: Draw) -> Choice:
    family = draw("half-normal", ["half-normal", "exponential"])
    k = draw(1, [0, 1])
    variance, cov = rf"$\Sigma_{{{k}{k}}}$", r"$\Sigma_{01}$"
    shared = (
        rf"$\Sigma_{{{k}{k}}} = \tau_{k}^2$ and $\Sigma_{{01}} = \tau_0\tau_1\rho$ share $\tau_{k}$"
    )
    truths = [
        (
            f"Learning that {variance} is tiny tells you that {cov} is probably close to zero.",
            f"{shared}, so a tiny variance drags the covariance toward zero.",
        ),
        (
            f"Learning that {cov} is far from zero makes a large {variance} more likely.",
            f"{shared}, so a covariance far from zero is evidence of a large variance.",
        ),
        (
            f"Learning that {variance} is large tells you nothing about the sign of {cov}.",
            rf"{shared}, which affects only the magnitude. The sign is that of $\rho$ alone.",
        ),
    ]
    truth, why = draw(truths[0], truths)
    wrong = [
        Option(
            "often_zero",
            "A sizeable share of the draws has a covariance of exactly zero.",
            "A mean of zero comes from signs that cancel. No draw needs to be zero.",
        ),
        Option(
            "independent_entries",
            f"The variance {variance} and the covariance {cov} are independent.",
            "The entries share a scale as a factor, so independent inputs are not enough.",
        ),
        Option(
            "uniform",
            "The covariance is uniform over some interval.",
            "Multiplying by two uncertain scales changes the shape, not only the width.",
        ),
        Option(
            "bounded",
            "The covariance always lies between −1 and 1.",
            "That holds for the correlation. The covariance carries both scales as well.",
        ),
        Option(
            "sign_from_scale",
            f"Learning that {variance} is large makes a positive {cov} more likely.",
            "A scale is positive, so it stretches the covariance and leaves its sign alone.",
        ),
        Option(
            "dependent_variances",
            rf"Learning that {variance} is large makes a large "
            rf"$\Sigma_{{{1 - k}{1 - k}}}$ more likely.",
            "Each variance is the square of its own scale, and the scales are independent.",
        ),
    ]
    return Choice(
        title="What independent priors imply for a covariance",
        points=1,
        section="Independent inputs, dependent entries",
        prompt=f"""
            Two {family} scales and a uniform correlation are independent in the prior. Which
            statement is true?
        """,
        offered=draw.shuffled([*draw.some(3, wrong), Option("right", truth)]),
        hints=(
            r"Write each entry of $\Sigma$ in terms of $\tau_0$, $\tau_1$ and $\rho$.",
            "Do two of the entries have a factor in common?",
        ),
        worked=f"""
            {why} The covariance is continuous, so it is never exactly zero, and its density is a
            spike with long tails, not flat.
        """,
    )
