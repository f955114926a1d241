# "bf(count ~ x + (1 | g), shape ~ 1 + (1 | h), center = FALSE)", zero_inflated_negbinomial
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


def build_model(data):
    """Use it as pm.sample(model=build_model(prepare(df)))."""
    with pm.Model(coords=data["coords"]) as model:
        beta = pt.stack([
            pm.Normal('b_Intercept', mu=0.7, sigma=0.2),
            pm.Normal('b_x', mu=0.7, sigma=0.2),
        ])
        mu = data["offset"] + data["X"] @ beta
        beta = pt.stack([
            pm.Normal('Intercept_shape', mu=0.0, sigma=0.5),
        ])
        pm.Deterministic('b_shape_Intercept', beta[0] - 0)  # at predictors of 0
        shape = data["offset_shape"] + data["X_shape"] @ beta

        tau = pt.stack([
            pm.HalfNormal('sd_g__Intercept', sigma=0.5),
        ])
        L = pt.eye(1)  # no correlations
        z = pm.Normal("z_g", 0, 1, dims=("g_level", "g_effect"))
        r = pm.Deterministic("r_g", z @ (tau[:, None] * L).T, dims=("g_level", "g_effect"))  # non-centred
        by_row = r[data["group_g"]] * data["Z_g"]
        mu = mu + by_row.sum(axis=1)

        tau = pt.stack([
            pm.HalfNormal('sd_h__shape_Intercept', sigma=0.5),
        ])
        L = pt.eye(1)  # no correlations
        z = pm.Normal("z_h", 0, 1, dims=("h_level", "h_effect"))
        r = pm.Deterministic("r_h", z @ (tau[:, None] * L).T, dims=("h_level", "h_effect"))  # non-centred
        by_row = r[data["group_h"]] * data["Z_h"]
        shape = shape + by_row.sum(axis=1)

        mu = pm.Deterministic("mu", mu, dims="row")  # the linear predictor
        shape = pm.math.exp(shape)
        zi = pm.Beta("zi", alpha=2.0, beta=6.0)
        pm.ZeroInflatedNegativeBinomial("y", psi=1 - zi, mu=pm.math.exp(mu), alpha=shape, observed=data["y"], dims="row")
    return model
