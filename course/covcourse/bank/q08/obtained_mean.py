"""What validity does to a belief about one pair."""

from ...questions import Draw, Number, Slip, about


def question(draw: Draw) -> Number:
    m, n = draw(5, range(1, 11)), draw(1, range(1, 11))
    draw.require(abs(m - n) >= 2)

    def solve(slip: Slip) -> float:
        gains = slip(
            (0.5, 0.5),
            written=(0, 0),
            full_power=(1, 1),
            subtracted=(-0.5, -0.5),
            first_only=(0.5, 0),
            second_only=(0, 0.5),
            three_halves=(1.5, 1.5),
        )
        first, second = m + gains[0], n + gains[1]
        mean = slip(
            first / (first + second), swapped=second / (first + second), ratio=first / second
        )
        return slip(
            2 * mean - 1,
            beta_range=mean,
            no_minus=2 * mean,
            no_stretch=mean - 0.5,
            bracket=2 * (mean - 1),
            wrong_way=(mean + 1) / 2,
            symmetric=0,
        )

    one_shape = "Both shapes grow, and you changed one."
    return Number(
        title="A prior on pairs after invalid matrices are rejected",
        points=2,
        section="Beliefs about one pair",
        prompt=rf"""
            For three effects, you write that $(\rho_{{01}} + 1)/2$ is Beta({m}, {n}), and leave the
            other two pairs uniform. Invalid matrices are thrown away. Set `obtained_mean` to the
            exact mean of $\rho_{{01}}$ under the prior that results.
        """,
        hints=(
            r"""Throwing them away multiplies the density by $\sqrt{1 - \rho^2}$. See the
            Beta in the lesson.""",
            r"Both shapes grow by one half. Then go back from the Beta's range to that of $\rho$.",
        ),
        code=f"obtained_mean = 2 * {m + 0.5} / ({m + 0.5} + {n + 0.5}) - 1",
        worked=rf"""
            With $t = (\rho + 1)/2$, the factor $\sqrt{{1 - \rho^2}}$ is $2\sqrt{{t(1 - t)}}$, so
            Beta({m}, {n}) becomes Beta({m + 0.5}, {n + 0.5}). The mean of $\rho$ moves toward zero,
            from the ${about((m - n) / (m + n))}$ that you wrote to ${m - n}/{m + n + 1} =
            {about((m - n) / (m + n + 1))}$.
        """,
        solve=solve,
        mistakes={
            "written": "That is the mean that was written. The one obtained is nearer zero.",
            "beta_range": "That is the mean of (rho + 1) / 2. Stretch it back to the range of rho.",
            "full_power": "You added 1 to each shape. Three effects give a root, not a full power.",
            "subtracted": "You took one half from each shape. The factor adds to both powers.",
            "swapped": "The sign is wrong: a Beta's mean has the first shape on top.",
            "symmetric": "The mean moves toward zero, but not all the way.",
        },
        rarer={
            "first_only": one_shape,
            "second_only": one_shape,
            "three_halves": "You added q/2 to each shape. With three effects it is q/2 - 1.",
            "ratio": "A Beta's mean has the sum of both shapes below the line.",
            "no_minus": "After doubling, subtract 1 to reach the range of rho.",
            "no_stretch": "The range of rho is twice as wide as the Beta's, so double as well.",
            "bracket": "Double first, and then subtract 1.",
            "wrong_way": "You went from rho to the Beta's range. Go the other way.",
        },
    )
