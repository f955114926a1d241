# "reaction ~ 1 + days + (1 + days | subject)", gaussian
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
        'days': numbers(df, 'days'),
    }
    data = {"y": None, "coords": {"row": range(len(df))}}
    data["offset"] = 0 * ones
    data["X"] = matrix({
        'Intercept': ones,
        'days': x['days'],
    })
    data["Z_subject"] = matrix({
        'Intercept': ones,
        'days': x['days'],
    })
    data["group_subject"], found = groups(df, 'subject')
    data["J_subject"] = len(found)
    data["coords"] |= {"subject_level": found, "subject_effect": ['Intercept', 'days']}
    if outcomes:
        y = numbers(df, 'reaction')
        require(np.isfinite(y), 'reaction must be a number.')
        data["y"] = y
    return data


def model(data):
    """Use it as MCMC(NUTS(model), ...).run(key, prepare(df)).

    To see the correlations, call print_summary(exclude_deterministic=False).
    """
    beta = jnp.stack([
        numpyro.sample('b_Intercept', dist.Normal(250.0, 20.0)),
        10.0,
    ])
    mu = data["offset"] + data["X"] @ beta

    tau = jnp.stack([
        numpyro.sample('sd_subject__Intercept', dist.LogNormal(3.545038, 0.333954)),
        numpyro.sample('sd_subject__days', dist.FoldedDistribution(dist.StudentT(5.0, 0.0, 9.0))),
    ])
    rho = 2 * numpyro.sample("internal_subject", dist.Beta(2.55933, 15.6005)) - 1
    L = jnp.stack([jnp.stack([1.0, 0.0]), jnp.stack([rho, (1 - rho**2) ** 0.5])])
    numpyro.deterministic('cor_subject__Intercept__days', L[0] @ L[1])
    with numpyro.plate("subject_level", data["J_subject"], dim=-2), numpyro.plate("subject_effect", 2):
        z = numpyro.sample("z_subject", dist.Normal(0, 1))
    r = numpyro.deterministic("r_subject", z @ (tau[:, None] * L).T)  # non-centred
    by_row = r[data["group_subject"]] * data["Z_subject"]
    mu = mu + by_row.sum(axis=1)

    mu = numpyro.deterministic("mu", mu)  # the linear predictor
    sigma = 25.0
    with numpyro.plate("row", len(mu)):
        numpyro.sample("y", dist.Normal(mu, sigma), obs=data["y"])
