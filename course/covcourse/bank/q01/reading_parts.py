"""From a covariance matrix back to its scales and correlation."""

from ...questions import Draw, Number, Slip, matrix, steps


def question(draw: Draw) -> Number:
    tau0 = draw(6, steps(4, 15))
    tau1 = draw(1.5, [0.4, 0.5, 0.6, 0.8, 1.2, 1.5, 2, 2.5, 3])
    rho = draw(0.4, steps(-0.7, 0.7, 0.1, but=(0,)))
    v0, v1, cov = tau0**2, tau1**2, tau0 * tau1 * rho

    def solve(slip: Slip) -> list[float]:
        scales = slip([tau0, tau1], variances=[v0, v1], squared=[v0**2, v1**2])
        correlation = slip(
            cov / (tau0 * tau1),
            by_variances=cov / (v0 * v1),
            covariance=cov,
            precedence=cov / tau0 * tau1,
            by_sum=cov / (tau0 + tau1),
            by_intercept=cov / tau0,
            by_slope=cov / tau1,
            multiplied=cov * tau0 * tau1,
            regression=cov / v0,
            root=abs(cov) ** 0.5 / (tau0 * tau1),
            root_only=abs(cov) ** 0.5,
            rho_squared=rho**2,
            sign=-rho,
            upside_down=1 / rho,
        )
        parts = [*scales, correlation]
        return slip(
            parts,
            swapped=[parts[1], parts[0], parts[2]],
            rho_second=[parts[0], parts[2], parts[1]],
        )

    return Number(
        title="The SDs and the correlation in a covariance matrix",
        points=2,
        section="One draw, three ways",
        prompt=rf"""
            A model of pupils' reading scores reports

            $$
            \Sigma = {matrix([[v0, cov], [cov, v1]])}.
            $$

            Set `reading_parts` to the list `[tau0, tau1, rho]`.
        """,
        hints=(
            "The diagonal holds variances.",
            r"Once you have both scales, solve $\Sigma_{01} = \tau_0\tau_1\rho$ for $\rho$.",
        ),
        code=f"""
            tau0, tau1 = np.sqrt({v0:g}), np.sqrt({v1:g})
            reading_parts = [tau0, tau1, {cov:g} / (tau0 * tau1)]
        """,
        worked=rf"""
            The scales are the square roots of the diagonal, {tau0} and {tau1}. Dividing the
            covariance by both removes its units: $\rho = {cov:g} / {tau0 * tau1:g} = {rho}$.
        """,
        solve=solve,
        mistakes={
            "variances": "The first two are variances; the question asks for standard deviations.",
            "by_variances": "You divided the covariance by the variances, not by the scales.",
            "covariance": "The last entry is still the covariance, not the correlation.",
            "precedence": "Brackets are missing: a / b * c divides by b and then multiplies by c.",
            "by_sum": "You divided the covariance by the sum of the scales, not by their product.",
            "multiplied": "You multiplied the covariance by the scales. Going back, you divide.",
            "swapped": "The two scales are swapped: the intercept comes first.",
            "sign": "A correlation has the sign of its covariance.",
        },
        rarer={
            "squared": "You squared the diagonal. It holds variances, so take square roots.",
            "by_intercept": "You divided the covariance by the intercept's scale alone. Use both.",
            "by_slope": "You divided the covariance by the slope's scale alone. Use both.",
            "regression": "You divided the covariance by one variance, not by the two scales.",
            "root": "Only the diagonal needs a square root. Use the covariance as it stands.",
            "root_only": "The root of a covariance is not a correlation. Divide by the scales.",
            "rho_squared": "The last entry is the square of the correlation.",
            "upside_down": "The ratio is upside down: the covariance goes on top.",
            "rho_second": "The order is off: both scales come first, and then the correlation.",
        },
    )
