"""Priors with the same marginals differ only in a joint summary."""

from ...questions import Choice, Draw, Option


def question(draw: Draw) -> Choice:
    rival = draw("Huang-Wand", ["Huang-Wand", "inverse Wishart", "decov"])
    k = draw(0, [0, 1])
    tau = rf"$\tau_{k}$"
    with_size = rf"The rank correlation of {tau} with $\lvert\rho\rvert$."
    if rival == "Huang-Wand":
        story = """One is Huang-Wand at its usual setting. The other has independent half-t(2)
            scales with the same $s$, and LKJ(1)."""
    else:
        name = "decov" if rival == "decov" else r"the inverse Wishart with $\nu = 3$ and $S = I$"
        story = f"""One is {name}. The other gives each scale the same marginal as that, has LKJ(1),
            and makes all three independent."""
    with_rho = Option(
        "signed_rho",
        rf"The rank correlation of {tau} with $\rho$.",
        "Both priors are symmetric in the sign of rho, so this is zero for both.",
    )
    if rival == "decov":
        right = Option("right", r"The rank correlation of $\tau_0$ with $\tau_1$.")
        apart = Option("size_of_rho", with_size, "Decov keeps rho independent of the scales too.")
        last = draw(apart, [apart, with_rho])
        hint = "Under decov, what do the two scales have in common?"
        worked = r"""Decov's scales share one overall SD, so they rise and fall together. Its
            correlation is independent of them, so no summary that involves $\rho$ can help."""
    else:
        right, last = Option("right", with_size), with_rho
        name = rival if rival == "Huang-Wand" else "the inverse Wishart"
        hint = f"Under {name}, do large scales go with positive correlations, or with strong ones?"
        worked = rf"""Under {name}, large scales go with strong correlations of *either* sign. So
            the rank correlation is positive with $\lvert\rho\rvert$, and zero with $\rho$. A
            correlation of zero does not show independence."""
    options = [
        Option(
            "scale_marginal",
            f"A histogram of {tau}.",
            "The two priors have the same marginal for each scale, so this plot cannot help.",
        ),
        Option(
            "rho_marginal",
            r"A histogram of $\rho$.",
            "Both priors make the correlation uniform, so this plot cannot help.",
        ),
        right,
        last,
    ]
    return Choice(
        title="Tell two priors with the same marginals apart",
        points=1,
        section="Huang-Wand and decov",
        prompt=f"""
            You have draws for two effects from two priors. {story} What would tell you which is
            which?
        """,
        offered=draw.shuffled(options),
        hints=("The two priors have the same marginals.", hint),
        worked=f"Only a joint summary can separate them. {worked}",
    )
