# "rating ~ x + dose + (x | g)", cumulative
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
    zero = pt.zeros_like(below[:, :1])
    upper = pt.concatenate([zero, below, zero + 1], axis=1)
    return upper - pt.concatenate([zero, zero, below], axis=1)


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
        thresholds = pm.Normal("internal_thresholds", mu=0.0, sigma=2.0, dims="threshold", transform=pm.distributions.transforms.ordered, initval=np.linspace(-1, 1, 4))
        thresholds = pm.Deterministic("Intercept", pt.sort(thresholds), dims="threshold")
        beta = pt.stack([
            pm.Normal('b_x', mu=0.5, sigma=0.5),
            pm.Normal('b_dose.L', mu=0.5, sigma=0.5),
            pm.Normal('b_dose.Q', mu=0.5, sigma=0.5),
            pm.Normal('b_dose.C', mu=0.5, sigma=0.5),
            pm.Normal('b_doseE4', mu=0.5, sigma=0.5),
        ])
        pm.Deterministic("b_Intercept", thresholds + data["means"] @ beta, dims="threshold")
        mu = data["offset"] + data["X"] @ beta

        tau = pt.stack([
            pm.Exponential('sd_g__Intercept', lam=2.0),
            pm.Exponential('sd_g__x', lam=2.0),
        ])
        L = lkj_cholesky("internal_g", 2, eta=1.0)
        pm.Deterministic('cor_g__Intercept__x', L[0] @ L[1])
        z = pm.Normal("z_g", 0, 1, dims=("g_level", "g_effect"))
        r = pm.Deterministic("r_g", z @ (tau[:, None] * L).T, dims=("g_level", "g_effect"))  # non-centred
        by_row = r[data["group_g"]] * data["Z_g"]
        mu = mu + by_row.sum(axis=1)

        mu = pm.Deterministic("mu", mu, dims="row")  # the linear predictor
        disc = 1.0
        pm.Categorical("y", p=chances(pm.math.invlogit, mu, thresholds, disc), observed=data["y"], dims="row")
    return model
