# "bf(rt ~ a + (a | p | g), sigma ~ x + (1 | p | g) + (1 | h))", shifted_lognormal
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
        'a': factor(df, 'a', ['b low', 'High']),
        'x': numbers(df, 'x'),
    }
    data = {"y": None, "coords": {"row": range(len(df))}}
    data["offset"] = 0 * ones
    data["X"] = matrix({
        'Intercept': ones,
        'aHigh': (x['a'] == 1),
    })
    data["means"] = data["X"].mean(axis=0) * (np.arange(2) > 0)
    data["X"] -= data["means"]  # centred, as in brms
    data["offset_sigma"] = 0 * ones
    data["X_sigma"] = matrix({
        'Intercept': ones,
        'x': x['x'],
    })
    data["means_sigma"] = data["X_sigma"].mean(axis=0) * (np.arange(2) > 0)
    data["X_sigma"] -= data["means_sigma"]  # centred, as in brms
    data["Z_g"] = matrix({
        'Intercept': ones,
        'aHigh': (x['a'] == 1),
        'sigma_Intercept': ones,
    })
    data["group_g"], found = groups(df, 'g')
    data["J_g"] = len(found)
    data["coords"] |= {"g_level": found, "g_effect": ['Intercept', 'aHigh', 'sigma_Intercept']}
    data["Z_h"] = matrix({
        'sigma_Intercept': ones,
    })
    data["group_h"], found = groups(df, 'h')
    data["J_h"] = len(found)
    data["coords"] |= {"h_level": found, "h_effect": ['sigma_Intercept']}
    if outcomes:
        y = numbers(df, 'rt')
        require((y > 0), 'rt must be above 0.')
        data["y"] = y
    return data


def lkj_cholesky(name, q, eta):
    """The Cholesky factor of an LKJ matrix, from the log odds of its partial correlations."""
    i, j = np.tril_indices(q, -1)
    alpha = eta + (q - 2 - j) / 2
    odds = pm.CustomDist(name, alpha, shape=len(i), dist=lambda a, size: pt.log(1 / pm.Beta.dist(a, a, size=size) - 1))
    place = np.zeros((q, q), dtype=int)
    place[i, j] = 1 + np.arange(len(i))
    half = pt.concatenate([pt.zeros(1), odds / 2])[place]
    used = -pt.log(pt.cosh(half))  # Each entry takes a share of what is left of its row.
    return (pt.tanh(half) + pt.eye(q)) * pt.exp(used.cumsum(axis=1) - used)


def build_model(data):
    """Use it as pm.sample(model=build_model(prepare(df)))."""
    with pm.Model(coords=data["coords"]) as model:
        beta = pt.stack([
            pm.Normal('Intercept', mu=-1.0, sigma=0.3),
            pm.Normal('b_aHigh', mu=0.0, sigma=0.2),
        ])
        pm.Deterministic('b_Intercept', beta[0] - data["means"] @ beta)  # at predictors of 0
        mu = data["offset"] + data["X"] @ beta
        beta = pt.stack([
            pm.Normal('Intercept_sigma', mu=-1.0, sigma=0.2),
            pm.Normal('b_sigma_x', mu=0.5, sigma=0.1),
        ])
        pm.Deterministic('b_sigma_Intercept', beta[0] - data["means_sigma"] @ beta)  # at predictors of 0
        sigma = data["offset_sigma"] + data["X_sigma"] @ beta

        tau = pt.stack([
            pm.HalfNormal('sd_g__Intercept', sigma=0.3),
            pm.HalfNormal('sd_g__aHigh', sigma=0.3),
            pm.HalfNormal('sd_g__sigma_Intercept', sigma=0.4),
        ])
        L = lkj_cholesky("internal_g", 3, eta=1.0)
        pm.Deterministic('cor_g__Intercept__aHigh', L[0] @ L[1])
        pm.Deterministic('cor_g__Intercept__sigma_Intercept', L[0] @ L[2])
        pm.Deterministic('cor_g__aHigh__sigma_Intercept', L[1] @ L[2])
        z = pm.Normal("z_g", 0, 1, dims=("g_level", "g_effect"))
        r = pm.Deterministic("r_g", z @ (tau[:, None] * L).T, dims=("g_level", "g_effect"))  # non-centred
        by_row = r[data["group_g"]] * data["Z_g"]
        mu = mu + by_row[:, 0:2].sum(axis=1)
        sigma = sigma + by_row[:, 2:3].sum(axis=1)

        tau = pt.stack([
            pm.HalfNormal('sd_h__sigma_Intercept', sigma=0.4),
        ])
        L = pt.eye(1)  # no correlations
        z = pm.Normal("z_h", 0, 1, dims=("h_level", "h_effect"))
        r = pm.Deterministic("r_h", z @ (tau[:, None] * L).T, dims=("h_level", "h_effect"))  # non-centred
        by_row = r[data["group_h"]] * data["Z_h"]
        sigma = sigma + by_row.sum(axis=1)

        mu = pm.Deterministic("mu", mu, dims="row")  # the linear predictor
        sigma = pm.math.exp(sigma)
        ndt = pm.Truncated("ndt", pm.Normal.dist(mu=0.3, sigma=0.2), lower=0.0, upper=0.392)
        pm.CustomDist("y", mu, sigma, ndt, dist=lambda m, s, shift, size: shift + pm.LogNormal.dist(m, s, size=size), observed=data["y"], dims="row")
    return model
