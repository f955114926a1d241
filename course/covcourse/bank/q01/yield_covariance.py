"""A covariance from two scales and a correlation."""

from ...questions import Draw, Number, Slip, bracket, steps


def question(draw: Draw) -> Number:
    tau0 = draw(0.8, steps(0.4, 1.8, 0.1, but=(1,)))
    tau1 = draw(0.3, steps(0.1, 0.6, 0.05))
    rho = draw(-0.35, steps(-0.75, -0.15, 0.05) + steps(0.15, 0.6, 0.05))
    draw.require(tau1 < tau0)
    sign, gain = ("negative", "less") if rho < 0 else ("positive", "more")

    def solve(slip: Slip) -> float:
        product = tau0 * tau1
        scales = slip(
            product,
            variances=product**2,
            no_scales=1,
            intercept_only=tau0,
            slope_only=tau1,
            added=tau0 + tau1,
            divided=1 / product,
            roots=product**0.5,
            doubled=2 * product,
        )
        covariance = scales * slip(rho, sign=-rho, no_rho=1, rho_squared=rho**2, by_rho=1 / rho)
        return slip(covariance, rho_added=scales + rho)

    return Number(
        title="A covariance from two SDs and a correlation",
        points=1,
        section="From scales and correlation to covariance",
        prompt=rf"""
            Farms differ in their yield without fertiliser, with SD $\tau_0 = {tau0}$ tonnes, and
            in their gain from each bag of fertiliser, with SD $\tau_1 = {tau1}$ tonnes/bag. The
            correlation is $\rho = {rho}$. Set `yield_covariance` to the covariance of the two
            effects. Work it out exactly: a simulation is too rough for the check.
        """,
        hints=(
            r"You need one entry of $\Sigma = DRD$, off the diagonal.",
            "That entry is the product of both scales and the correlation.",
        ),
        code=f"yield_covariance = {tau0} * {tau1} * {rho}",
        worked=rf"""
            $\Sigma_{{01}} = \tau_0\tau_1\rho = {tau0} \times {tau1} \times {bracket(rho)} =
            {tau0 * tau1 * rho:g}$ tonnes²/bag. It is {sign} because farms with a good yield to
            begin with gain {gain} from fertiliser.
        """,
        solve=solve,
        mistakes={
            "variances": "You multiplied the variances. A covariance uses the standard deviations.",
            "sign": "The sign is wrong. A covariance has the sign of its correlation.",
            "no_scales": "That is the correlation. The covariance also carries both scales.",
            "intercept_only": "The slope's scale is missing. A covariance carries both scales.",
            "slope_only": "The intercept's scale is missing. A covariance carries both scales.",
            "added": "You added the scales. A covariance has their product.",
            "divided": "You divided by the scales. That leads from a covariance to a correlation.",
            "no_rho": "The correlation is missing. That would be the covariance at rho = 1.",
        },
        rarer={
            "roots": "The numbers given are standard deviations already. They need no root.",
            "doubled": "The 2 belongs to the variance of a sum, not to the covariance itself.",
            "rho_squared": "You squared the correlation. It enters once, with its sign.",
            "rho_added": "You added the correlation. Is a `*` missing before it?",
            "by_rho": "You divided by the correlation. It is a factor of the covariance.",
        },
    )
