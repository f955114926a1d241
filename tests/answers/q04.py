import numpy as np


def _matrix(p):
    a, b, c = p("rho_{01} = #~rho_{12} = #~rho_{02} = #")
    return np.array([[1, a, c], [a, 1, b], [c, b, 1]])


def three_determinant(p):
    return np.linalg.det(_matrix(p))


def on_the_bound(p):
    least = np.linalg.eigvalsh(_matrix(p))[0]
    truth = (
        "singular" if abs(least) < 1e-9 else "positive-definite" if least > 0 else "negative var"
    )
    return p.pick(truth).lower()


def third_range(p):
    unit = np.prod(p("and 2 are # and #", 1))

    def answer(a, b):
        low, high = unit * np.cos(np.arccos(a) + np.array([1, -1]) * np.arccos(b))
        if "(centre, half_width)" in p:
            return (low + high) / 2, (high - low) / 2
        return (low, high - low) if "(low, width)" in p else (low, high)

    return answer


def lowest_common(p):
    q, tau = p("# effects"), p("SD of #", 1)
    return -(tau**2) / np.linalg.eigvalsh(1 - np.eye(q))[-1]


def is_valid(p):
    stretch, new = p("diagonal by #", 1), p("whose correlation is #", 0)

    def answer(R):
        R = np.where(np.eye(len(R)), 1, stretch * R)
        if new:
            column = new * (np.eye(len(R))[:, :1] if "first effect" in p else np.ones((len(R), 1)))
            R = np.block([[R, column], [column.T, 1]])
        try:
            np.linalg.cholesky(R)
        except np.linalg.LinAlgError:
            return False
        return True

    return answer
