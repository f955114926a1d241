# "bf(count ~ x + (1 | g), shape ~ 1 + (1 | h), center = FALSE)", zero_inflated_negbinomial
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pandas as pd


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
    }
    data = {"y": None, "coords": {"row": range(len(df))}}
    data["offset"] = 0 * ones
    data["X"] = matrix({
        'Intercept': ones,
        'x': x['x'],
    })
    data["offset_shape"] = 0 * ones
    data["X_shape"] = matrix({
        'Intercept': ones,
    })
    data["Z_g"] = matrix({
        'Intercept': ones,
    })
    data["group_g"], found = groups(df, 'g')
    data["J_g"] = len(found)
    data["coords"] |= {"g_level": found, "g_effect": ['Intercept']}
    data["Z_h"] = matrix({
        'shape_Intercept': ones,
    })
    data["group_h"], found = groups(df, 'h')
    data["J_h"] = len(found)
    data["coords"] |= {"h_level": found, "h_effect": ['shape_Intercept']}
    if outcomes:
        y = numbers(df, 'count')
        require((y >= 0) & (y % 1 == 0), 'count must be a count.')
        data["y"] = y.astype(int)
    return data


def model(data):
    """Use it as MCMC(NUTS(model), ...).run(key, prepare(df)).

    To see the correlations, call print_summary(exclude_deterministic=False).
    """
    beta = jnp.stack([
        numpyro.sample('b_Intercept', dist.Normal(0.7, 0.2)),
        numpyro.sample('b_x', dist.Normal(0.7, 0.2)),
    ])
    mu = data["offset"] + data["X"] @ beta
    beta = jnp.stack([
        numpyro.sample('Intercept_shape', dist.Normal(0.0, 0.5)),
    ])
    numpyro.deterministic('b_shape_Intercept', beta[0] - 0)  # at predictors of 0
    shape = data["offset_shape"] + data["X_shape"] @ beta

    tau = jnp.stack([
        numpyro.sample('sd_g__Intercept', dist.HalfNormal(0.5)),
    ])
    L = jnp.eye(1)  # no correlations
    with numpyro.plate("g_level", data["J_g"], dim=-2), numpyro.plate("g_effect", 1):
        z = numpyro.sample("z_g", dist.Normal(0, 1))
    r = numpyro.deterministic("r_g", z @ (tau[:, None] * L).T)  # non-centred
    by_row = r[data["group_g"]] * data["Z_g"]
    mu = mu + by_row.sum(axis=1)

    tau = jnp.stack([
        numpyro.sample('sd_h__shape_Intercept', dist.HalfNormal(0.5)),
    ])
    L = jnp.eye(1)  # no correlations
    with numpyro.plate("h_level", data["J_h"], dim=-2), numpyro.plate("h_effect", 1):
        z = numpyro.sample("z_h", dist.Normal(0, 1))
    r = numpyro.deterministic("r_h", z @ (tau[:, None] * L).T)  # non-centred
    by_row = r[data["group_h"]] * data["Z_h"]
    shape = shape + by_row.sum(axis=1)

    mu = numpyro.deterministic("mu", mu)  # the linear predictor
    shape = jnp.exp(shape)
    zi = numpyro.sample("zi", dist.Beta(2.0, 6.0))
    with numpyro.plate("row", len(mu)):
        numpyro.sample("y", dist.ZeroInflatedDistribution(dist.NegativeBinomial2(jnp.exp(mu), shape), gate=zi), obs=data["y"])
