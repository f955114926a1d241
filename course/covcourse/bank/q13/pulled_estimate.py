"""The rough rule for how far LKJ pulls a study's correlation."""

from ...questions import Draw, Number, Slip, about, steps


def question(draw: Draw) -> Number:
    subjects, r = draw(80, steps(50, 160, 10)), draw(0.4, steps(0.3, 0.5, 0.05))
    q, eta = draw(6, [4, 6, 8]), draw(2, [2, 3, 4])
    plain = draw(0.18, steps(0.1, 0.22, 0.02))
    draw.require(plain / r < 0.56)
    from_data, from_prior = subjects * r**2, 2 * eta + q - 1
    share = from_data / (from_data + from_prior)

    def solve(slip: Slip) -> float:
        corrected = slip(plain / r, uncorrected=plain, no_root=plain / r**2)
        data = slip(from_data, no_noise=subjects, one_task=subjects * r)
        prior = slip(from_prior, two_effects=2 * eta + 1, alpha=eta - 1 + q / 2)
        kept = slip(
            data / (data + prior),
            lost=prior / (data + prior),
            sds=data**0.5 / (data**0.5 + prior**0.5),
        )
        return slip(corrected * kept, unpulled=plain / r, share_only=kept)

    return Number(
        title="How far an LKJ prior pulls a correlation",
        points=2,
        section="Undoing the noise has a price",
        prompt=f"""
            A study of {subjects} people finds a plain correlation of {plain} between two tasks.
            Each has a reliability of {r}. The mixed model has {q} correlated effects for each
            subject, and the prior `lkj({eta})`. Correct the correlation for attenuation, and then
            apply the lesson's rough rule for the share that the prior lets it keep. As there,
            use $J$ and not $J - 1$. Set `pulled_estimate` to the result.
        """,
        hints=(
            r"""The prior's variance is $1/(2\eta + q - 1)$. The corrected correlation's squared
            standard error is $1/(J r_0 r_1)$.""",
            "The share that is kept is the prior's variance, divided by the sum of those two.",
        ),
        code=f"""
            prior_variance = 1 / (2 * {eta} + {q} - 1)
            error_variance = 1 / ({subjects} * {r} * {r})
            kept = prior_variance / (prior_variance + error_variance)
            pulled_estimate = kept * {plain} / {r}
        """,
        worked=f"""
            The correction gives {about(plain / r)}. The data count as {about(from_data)} people
            whose effects are known exactly, and the prior counts as {from_prior}. So the estimate
            keeps a share of {about(share)}, and the model will report about
            {about(share * plain / r)}.
        """,
        solve=solve,
        tolerance=0.02,
        mistakes={
            "uncorrected": "You pulled the plain correlation. Correct it for attenuation first.",
            "unpulled": "That is the corrected correlation, before the prior has acted.",
            "no_noise": "You counted the people as if their effects were known exactly.",
            "one_task": "Both tasks are noisy, so both reliabilities enter the standard error.",
            "two_effects": "That is the prior for two effects. Use this model's q.",
            "lost": "You used the share that is lost. More data must mean that more is kept.",
        },
        rarer={
            "no_root": "The correction divides by the root of the product of the reliabilities.",
            "alpha": "The prior's variance is not 1 over alpha. It is 1 over 2 alpha + 1.",
            "sds": "The share is one of variances, not of standard deviations.",
            "share_only": "That is the share that is kept. Multiply the correlation by it.",
        },
    )
