# "rating ~ x + dose + (x | g)", cumulative
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pandas as pd
from jax.scipy import special


def require(ok: object, problem: str) -> None:
    """Stop, unless the data mean what the model takes them to mean."""
    if not np.all(np.asarray(ok)):
        raise ValueError(problem)


def column(df: pd.DataFrame, name: str) -> pd.Series:
    """One column, with no value missing."""
    require(list(df).count(name) == 1, f"The data need one column {name!r}, and have {list(df)}.")
    require(df[name].notna(), f"{name!r} has a missing value. Drop or fill that row.")
    return df[name].infer_objects()


def numbers(df: pd.DataFrame, name: str) -> np.ndarray:
    """A column of numbers."""
    values = column(df, name)
    require(values.dtype.kind in "biuf", f"{name!r} must hold numbers, not {values.dtype}.")
    return values.to_numpy(dtype=float)


def labels(df: pd.DataFrame, name: str) -> np.ndarray:
    """A column as text: 2.0 is "2", True is "TRUE", and a date has no midnight."""
    places, found = pd.factorize(column(df, name))
    texts = []
    for value in found.tolist():
        if isinstance(value, bool):
            texts.append(str(value).upper())
        elif isinstance(value, pd.Timestamp):
            texts.append(str(value).removesuffix(" 00:00:00"))
        else:
            texts.append(f"{value:.15g}" if isinstance(value, float) else str(value))
    return np.array(texts, dtype=object)[places]


def factor(df: pd.DataFrame, name: str, levels: list[str], every: bool = True) -> np.ndarray:
    """Each row's place among the model's levels. Unless `every` is False, all must occur."""
    texts = labels(df, name)
    found = sorted(set(texts))
    fits = set(found) == set(levels) if every else set(found) <= set(levels)
    require(fits, f"The model has the levels {levels} for {name!r}. The data have {found[:30]}.")
    return pd.Index(levels, dtype=object).get_indexer(texts)


def groups(df: pd.DataFrame, *names: str) -> tuple[np.ndarray, list[str]]:
    """Each row's place among the groups, and their labels in order of first appearance."""
    texts = [pd.Series(labels(df, name)) for name in names]
    for name, text in zip(names, texts, strict=True):
        plain = text.drop_duplicates().str.normalize("NFKC").str.strip().str.casefold()
        distinct = plain.is_unique or df[name].dtype == "category"
        require(distinct and all(plain), f"{name!r} has a blank label, or one in two spellings.")
    places, found = pd.MultiIndex.from_arrays(texts).factorize()
    return places, [":".join(label) for label in found]


def matrix(columns: dict[str, np.ndarray]) -> np.ndarray:
    """A design matrix."""
    for name, values in columns.items():
        require(np.isfinite(values), f"{name} is not a finite number in every row.")
    return np.column_stack(list(columns.values())).astype(float)


def prepare(df, outcomes=True):
    """Turn a data frame into arrays. With outcomes=False, the model is the prior."""
    ones = np.ones(len(df))
    x = {
        'x': numbers(df, 'x'),
        'dose': factor(df, 'dose', ['n', 'l', 'm', 'h', 'x']),
    }
    data = {"y": None, "coords": {"row": range(len(df))}}
    data["offset"] = 0 * ones
    data["X"] = matrix({
        'x': x['x'],
        'dose.L': np.array([-0.632455532034, -0.316227766017, 0.0, 0.316227766017, 0.632455532034])[x['dose']],
        'dose.Q': np.array([0.534522483825, -0.267261241912, -0.534522483825, -0.267261241912, 0.534522483825])[x['dose']],
        'dose.C': np.array([-0.316227766017, 0.632455532034, 0.0, -0.632455532034, 0.316227766017])[x['dose']],
        'doseE4': np.array([0.119522860933, -0.478091443734, 0.717137165601, -0.478091443734, 0.119522860933])[x['dose']],
    })
    data["means"] = data["X"].mean(axis=0)
    data["X"] -= data["means"]  # centred, as in brms
    data["Z_g"] = matrix({
        'Intercept': ones,
        'x': x['x'],
    })
    data["group_g"], found = groups(df, 'g')
    data["J_g"] = len(found)
    data["coords"] |= {"g_level": found, "g_effect": ['Intercept', 'x']}
    data["coords"]["threshold"] = range(1, 5)
    if outcomes:
        y = numbers(df, 'rating')
        require((y >= 1) & (y % 1 == 0) & (y <= 5), 'rating must be a whole number from 1 to the number of categories.')
        data["y"] = y.astype(int)
    return data


def chances(cdf, mu, thresholds, disc):
    """P(y = k) in each row, for k = 0, 1, 2, ... The ratings start at 1."""
    below = cdf(disc * (thresholds[:, None] - mu)).T
    zero = jnp.zeros_like(below[:, :1])
    upper = jnp.concatenate([zero, below, zero + 1], axis=1)
    return upper - jnp.concatenate([zero, zero, below], axis=1)


def lkj_cholesky(name, q, eta):
    """The Cholesky factor of an LKJ matrix, from the log odds of its partial correlations."""
    i, j = np.tril_indices(q, -1)
    alpha = eta + (q - 2 - j) / 2
    odds = numpyro.sample(name, dist.TransformedDistribution(
        dist.Beta(alpha, alpha), dist.transforms.SigmoidTransform().inv).to_event(1))
    place = np.zeros((q, q), dtype=int)
    place[i, j] = 1 + np.arange(len(i))
    half = jnp.concatenate([jnp.zeros(1), odds / 2])[place]
    used = -jnp.log(jnp.cosh(half))  # Each entry takes a share of what is left of its row.
    return (jnp.tanh(half) + jnp.eye(q)) * jnp.exp(used.cumsum(axis=1) - used)


class Increasing(dist.Independent):
    """Independent values, which MCMC keeps in increasing order."""

    support = dist.constraints.ordered_vector


def model(data):
    """Use it as MCMC(NUTS(model), ...).run(key, prepare(df)).

    To see the correlations, call print_summary(exclude_deterministic=False).
    """
    thresholds = numpyro.sample("internal_thresholds", Increasing(dist.Normal(0.0, 2.0).expand([4]), 1))
    thresholds = numpyro.deterministic("Intercept", jnp.sort(thresholds))
    beta = jnp.stack([
        numpyro.sample('b_x', dist.Normal(0.5, 0.5)),
        numpyro.sample('b_dose.L', dist.Normal(0.5, 0.5)),
        numpyro.sample('b_dose.Q', dist.Normal(0.5, 0.5)),
        numpyro.sample('b_dose.C', dist.Normal(0.5, 0.5)),
        numpyro.sample('b_doseE4', dist.Normal(0.5, 0.5)),
    ])
    numpyro.deterministic("b_Intercept", thresholds + data["means"] @ beta)
    mu = data["offset"] + data["X"] @ beta

    tau = jnp.stack([
        numpyro.sample('sd_g__Intercept', dist.Exponential(rate=2.0)),
        numpyro.sample('sd_g__x', dist.Exponential(rate=2.0)),
    ])
    L = lkj_cholesky("internal_g", 2, eta=1.0)
    numpyro.deterministic('cor_g__Intercept__x', L[0] @ L[1])
    with numpyro.plate("g_level", data["J_g"], dim=-2), numpyro.plate("g_effect", 2):
        z = numpyro.sample("z_g", dist.Normal(0, 1))
    r = numpyro.deterministic("r_g", z @ (tau[:, None] * L).T)  # non-centred
    by_row = r[data["group_g"]] * data["Z_g"]
    mu = mu + by_row.sum(axis=1)

    mu = numpyro.deterministic("mu", mu)  # the linear predictor
    disc = 1.0
    with numpyro.plate("row", len(mu)):
        numpyro.sample("y", dist.Categorical(chances(special.expit, mu, thresholds, disc)), obs=data["y"])
