# "y ~ c + flag + (1 | g) + (0 + I(x^2) + a || g) + (1 | g:a)", lognormal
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


def has_outcome(df: pd.DataFrame, name: str) -> bool:
    """Whether a planned study has its outcome yet. A near miss counts, and so is refused."""
    found = name.casefold() in [str(other).strip().casefold() for other in df]
    if not found:
        print(f"The data have no {name!r}, so this model is the prior.")
    return found


def prepare(df, outcomes=True):
    """Turn a data frame into arrays. With outcomes=False, the model is the prior."""
    ones = np.ones(len(df))
    x = {
        'c': factor(df, 'c', ['w1', 'W_3', 'w-2']),
        'flag': factor(df, 'flag', ['FALSE', 'TRUE']),
        'I(x^2)': (numbers(df, 'x') ** 2),
        'a': factor(df, 'a', ['b low', 'High']),
    }
    data = {"y": None, "coords": {"row": range(len(df))}}
    data["offset"] = 0 * ones
    data["X"] = matrix({
        'Intercept': ones,
        'cW_3': (x['c'] == 1),
        'cwM2': (x['c'] == 2),
        'flagTRUE': (x['flag'] == 1),
    })
    data["Z_g"] = matrix({
        'Intercept': ones,
    })
    data["group_g"], found = groups(df, 'g')
    data["J_g"] = len(found)
    data["coords"] |= {"g_level": found, "g_effect": ['Intercept']}
    data["Z_g2"] = matrix({
        'IxE2': x['I(x^2)'],
        'ablow': (x['a'] == 0),
        'aHigh': (x['a'] == 1),
    })
    data["group_g2"], found = groups(df, 'g')
    data["J_g2"] = len(found)
    data["coords"] |= {"g2_level": found, "g2_effect": ['IxE2', 'ablow', 'aHigh']}
    data["Z_g_a"] = matrix({
        'Intercept': ones,
    })
    data["group_g_a"], found = groups(df, 'g', 'a')
    data["J_g_a"] = len(found)
    data["coords"] |= {"g_a_level": found, "g_a_effect": ['Intercept']}
    if outcomes and has_outcome(df, 'y'):
        y = numbers(df, 'y')
        require((y > 0), 'y must be above 0.')
        data["y"] = y
    return data


def build_model(data):
    """Use it as pm.sample(model=build_model(prepare(df)))."""
    with pm.Model(coords=data["coords"]) as model:
        beta = pt.stack([
            6.0,
            pm.Normal('b_cW_3', mu=1.0, sigma=0.1),
            pm.StudentT('b_cwM2', nu=4.0, mu=-1.0, sigma=0.1),
            0.5,
        ])
        mu = data["offset"] + data["X"] @ beta

        tau = pt.stack([
            pm.HalfNormal('sd_g__Intercept', sigma=0.3),
        ])
        L = pt.eye(1)  # no correlations
        z = pm.Normal("z_g", 0, 1, dims=("g_level", "g_effect"))
        r = pm.Deterministic("r_g", z @ (tau[:, None] * L).T, dims=("g_level", "g_effect"))  # non-centred
        by_row = r[data["group_g"]] * data["Z_g"]
        mu = mu + by_row.sum(axis=1)

        tau = pt.stack([
            pm.Exponential('sd_g__IxE2', lam=20.0),
            pm.Exponential('sd_g__ablow', lam=20.0),
            pm.Exponential('sd_g__aHigh', lam=20.0),
        ])
        L = pt.eye(3)  # no correlations
        z = pm.Normal("z_g2", 0, 1, dims=("g2_level", "g2_effect"))
        r = pm.Deterministic("r_g2", z @ (tau[:, None] * L).T, dims=("g2_level", "g2_effect"))  # non-centred
        by_row = r[data["group_g2"]] * data["Z_g2"]
        mu = mu + by_row.sum(axis=1)

        tau = pt.stack([
            0.2,
        ])
        L = pt.eye(1)  # no correlations
        z = pm.Normal("z_g_a", 0, 1, dims=("g_a_level", "g_a_effect"))
        r = pm.Deterministic("r_g_a", z @ (tau[:, None] * L).T, dims=("g_a_level", "g_a_effect"))  # non-centred
        by_row = r[data["group_g_a"]] * data["Z_g_a"]
        mu = mu + by_row.sum(axis=1)

        mu = pm.Deterministic("mu", mu, dims="row")  # the linear predictor
        sigma = pm.LogNormal("sigma", mu=-1.75328, sigma=0.333954)
        pm.LogNormal("y", mu=mu, sigma=sigma, observed=data["y"], dims="row")
    return model
