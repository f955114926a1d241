# "bf(count ~ x + (1 | g), zi ~ a + (1 | g))", zero_inflated_poisson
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
        'a': factor(df, 'a', ['b low', 'High']),
    }
    data = {"y": None, "coords": {"row": range(len(df))}}
    data["offset"] = 0 * ones
    data["X"] = matrix({
        'Intercept': ones,
        'x': x['x'],
    })
    data["means"] = data["X"].mean(axis=0) * (np.arange(2) > 0)
    data["X"] -= data["means"]  # centred, as in brms
    data["offset_zi"] = 0 * ones
    data["X_zi"] = matrix({
        'Intercept': ones,
        'aHigh': (x['a'] == 1),
    })
    data["means_zi"] = data["X_zi"].mean(axis=0) * (np.arange(2) > 0)
    data["X_zi"] -= data["means_zi"]  # centred, as in brms
    data["Z_g"] = matrix({
        'Intercept': ones,
    })
    data["group_g"], found = groups(df, 'g')
    data["J_g"] = len(found)
    data["coords"] |= {"g_level": found, "g_effect": ['Intercept']}
    data["Z_g2"] = matrix({
        'zi_Intercept': ones,
    })
    data["group_g2"], found = groups(df, 'g')
    data["J_g2"] = len(found)
    data["coords"] |= {"g2_level": found, "g2_effect": ['zi_Intercept']}
    if outcomes:
        y = numbers(df, 'count')
        require((y >= 0) & (y % 1 == 0), 'count must be a count.')
        data["y"] = y.astype(int)
    return data


def build_model(data):
    """Use it as pm.sample(model=build_model(prepare(df)))."""
    with pm.Model(coords=data["coords"]) as model:
        beta = pt.stack([
            pm.Normal('Intercept', mu=1.5, sigma=0.3),
            pm.Normal('b_x', mu=0.0, sigma=0.3),
        ])
        pm.Deterministic('b_Intercept', beta[0] - data["means"] @ beta)  # at predictors of 0
        mu = data["offset"] + data["X"] @ beta
        beta = pt.stack([
            pm.Logistic('Intercept_zi', mu=0.0, s=1.0),
            pm.Normal('b_zi_aHigh', mu=2.0, sigma=0.5),
        ])
        pm.Deterministic('b_zi_Intercept', beta[0] - data["means_zi"] @ beta)  # at predictors of 0
        zi = data["offset_zi"] + data["X_zi"] @ beta

        tau = pt.stack([
            pm.HalfNormal('sd_g__Intercept', sigma=0.5),
        ])
        L = pt.eye(1)  # no correlations
        z = pm.Normal("z_g", 0, 1, dims=("g_level", "g_effect"))
        r = pm.Deterministic("r_g", z @ (tau[:, None] * L).T, dims=("g_level", "g_effect"))  # non-centred
        by_row = r[data["group_g"]] * data["Z_g"]
        mu = mu + by_row.sum(axis=1)

        tau = pt.stack([
            pm.HalfNormal('sd_g__zi_Intercept', sigma=1.0),
        ])
        L = pt.eye(1)  # no correlations
        z = pm.Normal("z_g2", 0, 1, dims=("g2_level", "g2_effect"))
        r = pm.Deterministic("r_g2", z @ (tau[:, None] * L).T, dims=("g2_level", "g2_effect"))  # non-centred
        by_row = r[data["group_g2"]] * data["Z_g2"]
        zi = zi + by_row.sum(axis=1)

        mu = pm.Deterministic("mu", mu, dims="row")  # the linear predictor
        zi = pm.math.invlogit(zi)
        pm.ZeroInflatedPoisson("y", psi=1 - zi, mu=pm.math.exp(mu), observed=data["y"], dims="row")
    return model
