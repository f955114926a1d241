# "count ~ scale(Age) + log(Base) * factor(Trt) + (1 + visit | patient)", poisson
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


def scale(x: np.ndarray, center: bool = True, scale: bool = True) -> np.ndarray:
    """As R's scale()."""
    x = x - x.mean() if center else x
    return x / np.sqrt(x @ x / (len(x) - 1)) if scale else x


def matrix(columns: dict[str, np.ndarray]) -> np.ndarray:
    """A design matrix."""
    for name, values in columns.items():
        require(np.isfinite(values), f"{name} is not a finite number in every row.")
    return np.column_stack(list(columns.values())).astype(float)


def prepare(df, outcomes=True):
    """Turn a data frame into arrays. With outcomes=False, the model is the prior."""
    ones = np.ones(len(df))
    x = {
        'scale(Age)': scale(numbers(df, 'Age')),
        'log(Base)': np.log(numbers(df, 'Base')),
        'factor(Trt)': factor(df, 'Trt', ['0', '1']),
        'visit': numbers(df, 'visit'),
    }
    data = {"y": None, "coords": {"row": range(len(df))}}
    data["offset"] = 0 * ones
    data["X"] = matrix({
        'Intercept': ones,
        'scaleAge': x['scale(Age)'],
        'logBase': x['log(Base)'],
        'factorTrt1': (x['factor(Trt)'] == 1),
        'logBase:factorTrt1': x['log(Base)'] * (x['factor(Trt)'] == 1),
    })
    data["means"] = data["X"].mean(axis=0) * (np.arange(5) > 0)
    data["X"] -= data["means"]  # centred, as in brms
    data["Z_patient"] = matrix({
        'Intercept': ones,
        'visit': x['visit'],
    })
    data["group_patient"], found = groups(df, 'patient')
    data["J_patient"] = len(found)
    data["coords"] |= {"patient_level": found, "patient_effect": ['Intercept', 'visit']}
    if outcomes:
        y = numbers(df, 'count')
        require((y >= 0) & (y % 1 == 0), 'count must be a count.')
        data["y"] = y.astype(int)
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
            pm.Normal('Intercept', mu=1.5, sigma=0.5),
            pm.Normal('b_scaleAge', mu=0.0, sigma=0.3),
            pm.Normal('b_logBase', mu=0.0, sigma=0.3),
            pm.Normal('b_factorTrt1', mu=0.0, sigma=0.3),
            pm.Normal('b_logBase:factorTrt1', mu=0.0, sigma=0.3),
        ])
        pm.Deterministic('b_Intercept', beta[0] - data["means"] @ beta)  # at predictors of 0
        mu = data["offset"] + data["X"] @ beta

        tau = pt.stack([
            pm.HalfNormal('sd_patient__Intercept', sigma=0.5),
            pm.LogNormal('sd_patient__visit', mu=-3.0, sigma=0.5),
        ])
        L = lkj_cholesky("internal_patient", 2, eta=4.0)
        pm.Deterministic('cor_patient__Intercept__visit', L[0] @ L[1])
        z = pm.Normal("z_patient", 0, 1, dims=("patient_level", "patient_effect"))
        r = pm.Deterministic("r_patient", z @ (tau[:, None] * L).T, dims=("patient_level", "patient_effect"))  # non-centred
        by_row = r[data["group_patient"]] * data["Z_patient"]
        mu = mu + by_row.sum(axis=1)

        mu = pm.Deterministic("mu", mu, dims="row")  # the linear predictor
        pm.Poisson("y", mu=pm.math.exp(mu), observed=data["y"], dims="row")
    return model
