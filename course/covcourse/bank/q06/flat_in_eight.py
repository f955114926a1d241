"""What LKJ says about whole matrices, and about their entries."""

from ...questions import Choice, Draw, Option, steps


def question(draw: Draw) -> Choice:
    eta = draw(1, [0.5, 1, 1, 2, 3])
    rho = draw(0.9, steps(0.5, 0.9, 0.1))
    relations = ["the same density as", "a higher density than", "a lower density than"]
    relation = relations[0] if eta == 1 else relations[1] if eta > 1 else relations[2]
    comparison = f"The identity has {{}} a valid matrix with every correlation {rho}."
    marginal = "Each correlation has the same prior as under LKJ({:g}) for two effects."
    truths = [comparison.format(relation), marginal.format(eta + 3)]
    wrong = [
        Option(
            "uniform",
            "Each correlation is uniform between −1 and 1.",
            "A single correlation is not uniform here: its extremes leave the others less room.",
        ),
        Option(
            "independent",
            "The 28 correlations are mutually independent.",
            "Validity links the entries: two large correlations restrict a third.",
        ),
        Option(
            "far_from_singular",
            "Most draws have a determinant near 1, since each correlation is small.",
            "Small single correlations do not keep a large matrix away from singular.",
        ),
        Option(
            "exponent",
            comparison.format(draw("", [other for other in relations if other != relation])),
            "Compare the two determinants, and look at the sign of the exponent eta - 1.",
        ),
        Option(
            "no_dimension",
            marginal.format(eta),
            "Each extra effect narrows a single correlation, as a larger eta would.",
        ),
    ]
    if eta == 1:
        density = "The density is constant over valid matrices, and that is all that is flat."
    else:
        density = rf"""The density is proportional to $(\det R)^{{{eta - 1:g}}}$, so the identity,
            whose determinant is the largest, has {relation} any other matrix."""
    return Choice(
        title="What LKJ says about many effects",
        points=1,
        section="Flat over matrices is not flat in the entries",
        prompt=f"Which statement about LKJ({eta}) for eight effects is true?",
        offered=draw.shuffled([*draw.some(3, wrong), Option("right", draw(truths[0], truths))]),
        hints=(
            rf"What is $(\det R)^{{\eta - 1}}$ at $\eta = {eta}$?",
            r"""Keep the density of whole matrices apart from the prior of one entry, whose shape is
            $\alpha = \eta - 1 + q/2$.""",
        ),
        worked=rf"""
            {density} Each correlation has $\alpha = {eta + 3}$, as under LKJ({eta + 3}) for two
            effects. Validity makes the entries dependent, and nearly all of the prior lies where
            the determinant is small.
        """,
    )
