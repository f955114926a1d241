# "count ~ 0 + Intercept + Trt + offset(log(Base/4)) + (1 | patient)", negbinomial
import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt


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


def build_model(data):
    """Use it as pm.sample(model=build_model(prepare(df)))."""
    with pm.Model(coords=data["coords"]) as model:
        beta = pt.stack([
            pm.Normal('b_Intercept', mu=0.0, sigma=0.3),
            pm.Laplace('b_Trt', mu=0.0, b=0.2),
        ])
        mu = data["offset"] + data["X"] @ beta

        tau = pt.stack([
            pm.Truncated('sd_patient__Intercept', pm.Normal.dist(mu=0.3, sigma=0.3), lower=0.0),
        ])
        L = pt.eye(1)  # no correlations
        z = pm.Normal("z_patient", 0, 1, dims=("patient_level", "patient_effect"))
        r = pm.Deterministic("r_patient", z @ (tau[:, None] * L).T, dims=("patient_level", "patient_effect"))  # non-centred
        by_row = r[data["group_patient"]] * data["Z_patient"]
        mu = mu + by_row.sum(axis=1)

        mu = pm.Deterministic("mu", mu, dims="row")  # the linear predictor
        shape = pm.Gamma("shape", alpha=4.0, beta=2.0)
        pm.NegativeBinomial("y", mu=pm.math.exp(mu), alpha=shape, observed=data["y"], dims="row")
    return model
