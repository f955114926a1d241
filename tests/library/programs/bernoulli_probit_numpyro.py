# "ok ~ C(c, \"contr.sum\") + poly(x, 2) + (1 | g)", bernoulli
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


def scale(x: np.ndarray, center: bool = True, scale: bool = True) -> np.ndarray:
    """As R's scale()."""
    x = x - x.mean() if center else x
    return x / np.sqrt(x @ x / (len(x) - 1)) if scale else x


def poly(x: np.ndarray, degree: int) -> np.ndarray:
    """As R's poly(): orthogonal columns of length 1, for the powers 1 to `degree`."""
    require(len(np.unique(x)) > degree, "poly() needs more distinct values than its degree.")
    Q, R = np.linalg.qr(np.vander(scale(x), degree + 1, increasing=True))
    return (Q * np.sign(np.diag(R)))[:, 1:]


def matrix(columns: dict[str, np.ndarray]) -> np.ndarray:
    """A design matrix."""
    for name, values in columns.items():
        require(np.isfinite(values), f"{name} is not a finite number in every row.")
    return np.column_stack(list(columns.values())).astype(float)


def prepare(df, outcomes=True):
    """Turn a data frame into arrays. With outcomes=False, the model is the prior."""
    ones = np.ones(len(df))
    x = {
        'C(c, "contr.sum")': factor(df, 'c', ['W_3', 'w-2', 'w1']),
        'poly(x, 2)': poly(numbers(df, 'x'), 2),
    }
    data = {"y": None, "coords": {"row": range(len(df))}}
    data["offset"] = 0 * ones
    data["X"] = matrix({
        'Intercept': ones,
        'Cccontr.sum1': np.array([1.0, 0.0, -1.0])[x['C(c, "contr.sum")']],
        'Cccontr.sum2': np.array([0.0, 1.0, -1.0])[x['C(c, "contr.sum")']],
        'polyx21': x['poly(x, 2)'][:, 0],
        'polyx22': x['poly(x, 2)'][:, 1],
    })
    data["means"] = data["X"].mean(axis=0) * (np.arange(5) > 0)
    data["X"] -= data["means"]  # centred, as in brms
    data["Z_g"] = matrix({
        'Intercept': ones,
    })
    data["group_g"], found = groups(df, 'g')
    data["J_g"] = len(found)
    data["coords"] |= {"g_level": found, "g_effect": ['Intercept']}
    if outcomes:
        y = numbers(df, 'ok')
        require((y >= 0) & (y % 1 == 0) & (y <= 1), 'ok must be 0 or 1.')
        data["y"] = y.astype(int)
    return data


def model(data):
    """Use it as MCMC(NUTS(model), ...).run(key, prepare(df)).

    To see the correlations, call print_summary(exclude_deterministic=False).
    """
    beta = jnp.stack([
        numpyro.sample('Intercept', dist.Normal(1.0, 0.3)),
        numpyro.sample('b_Cccontr.sum1', dist.Normal(0.0, 0.3)),
        numpyro.sample('b_Cccontr.sum2', dist.Normal(0.0, 0.3)),
        numpyro.sample('b_polyx21', dist.Normal(0.0, 0.3)),
        numpyro.sample('b_polyx22', dist.Normal(0.0, 0.3)),
    ])
    numpyro.deterministic('b_Intercept', beta[0] - data["means"] @ beta)  # at predictors of 0
    mu = data["offset"] + data["X"] @ beta

    tau = jnp.stack([
        numpyro.sample('sd_g__Intercept', dist.HalfNormal(0.3)),
    ])
    L = jnp.eye(1)  # no correlations
    with numpyro.plate("g_level", data["J_g"], dim=-2), numpyro.plate("g_effect", 1):
        z = numpyro.sample("z_g", dist.Normal(0, 1))
    r = numpyro.deterministic("r_g", z @ (tau[:, None] * L).T)  # non-centred
    by_row = r[data["group_g"]] * data["Z_g"]
    mu = mu + by_row.sum(axis=1)

    mu = numpyro.deterministic("mu", mu)  # the linear predictor
    with numpyro.plate("row", len(mu)):
        numpyro.sample("y", dist.Bernoulli(logits=special.log_ndtr(mu) - special.log_ndtr(-mu)), obs=data["y"])
