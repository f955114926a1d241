# "count ~ 0 + Intercept + Trt + offset(log(Base/4)) + (1 | patient)", negbinomial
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


def require_coding(df: pd.DataFrame, name: str, planned: list[float]) -> None:
    """Stop, unless a predictor has the two or three values that its priors were chosen for."""
    found = np.unique(numbers(df, name))
    same = abs(found[:, None] - planned) < 1e-6 * np.ptp(planned)
    require(
        same.any(axis=0).all() and same.any(axis=1).all(),
        f"The model codes {name!r} as {planned}, but the data have {found[:30].tolist()}. "
        "Recode it, or make the model again from these data.",
    )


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
    require_coding(df, 'Trt', [0.0, 1.0])
    ones = np.ones(len(df))
    x = {
        'Trt': numbers(df, 'Trt'),
    }
    data = {"y": None, "coords": {"row": range(len(df))}}
    data["offset"] = np.log((numbers(df, 'Base') / 4))
    require(np.isfinite(data["offset"]), "An offset is not finite.")
    data["X"] = matrix({
        'Intercept': ones,
        'Trt': x['Trt'],
    })
    data["Z_patient"] = matrix({
        'Intercept': ones,
    })
    data["group_patient"], found = groups(df, 'patient')
    data["J_patient"] = len(found)
    data["coords"] |= {"patient_level": found, "patient_effect": ['Intercept']}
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
        numpyro.sample('b_Intercept', dist.Normal(0.0, 0.3)),
        numpyro.sample('b_Trt', dist.Laplace(0.0, 0.2)),
    ])
    mu = data["offset"] + data["X"] @ beta

    tau = jnp.stack([
        numpyro.sample('sd_patient__Intercept', dist.TruncatedDistribution(dist.Normal(0.3, 0.3), low=0.0)),
    ])
    L = jnp.eye(1)  # no correlations
    with numpyro.plate("patient_level", data["J_patient"], dim=-2), numpyro.plate("patient_effect", 1):
        z = numpyro.sample("z_patient", dist.Normal(0, 1))
    r = numpyro.deterministic("r_patient", z @ (tau[:, None] * L).T)  # non-centred
    by_row = r[data["group_patient"]] * data["Z_patient"]
    mu = mu + by_row.sum(axis=1)

    mu = numpyro.deterministic("mu", mu)  # the linear predictor
    shape = numpyro.sample("shape", dist.Gamma(4.0, rate=2.0))
    with numpyro.plate("row", len(mu)):
        numpyro.sample("y", dist.NegativeBinomial2(jnp.exp(mu), shape), obs=data["y"])
