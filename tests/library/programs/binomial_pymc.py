# "incidence | trials(size) ~ factor(period) + (1 | herd)", binomial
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
        'factor(period)': factor(df, 'period', ['1', '2', '3', '4']),
    }
    data = {"y": None, "coords": {"row": range(len(df))}}
    data["offset"] = 0 * ones
    data["X"] = matrix({
        'Intercept': ones,
        'factorperiod2': (x['factor(period)'] == 1),
        'factorperiod3': (x['factor(period)'] == 2),
        'factorperiod4': (x['factor(period)'] == 3),
    })
    data["means"] = data["X"].mean(axis=0) * (np.arange(4) > 0)
    data["X"] -= data["means"]  # centred, as in brms
    data["Z_herd"] = matrix({
        'Intercept': ones,
    })
    data["group_herd"], found = groups(df, 'herd')
    data["J_herd"] = len(found)
    data["coords"] |= {"herd_level": found, "herd_effect": ['Intercept']}
    trials = numbers(df, 'size')
    require((trials >= 0) & (trials % 1 == 0), "The trials must be counts.")
    data["trials"] = trials.astype(int)
    if outcomes:
        y = numbers(df, 'incidence')
        require((y >= 0) & (y % 1 == 0) & (y <= trials), 'incidence must be a count of successes, within the trials.')
        data["y"] = y.astype(int)
    return data


def build_model(data):
    """Use it as pm.sample(model=build_model(prepare(df)))."""
    with pm.Model(coords=data["coords"]) as model:
        beta = pt.stack([
            pm.StudentT('Intercept', nu=3.0, mu=0.0, sigma=2.5),
            pm.StudentT('b_factorperiod2', nu=5.0, mu=0.0, sigma=1.0),
            pm.StudentT('b_factorperiod3', nu=5.0, mu=0.0, sigma=1.0),
            pm.StudentT('b_factorperiod4', nu=5.0, mu=0.0, sigma=1.0),
        ])
        pm.Deterministic('b_Intercept', beta[0] - data["means"] @ beta)  # at predictors of 0
        mu = data["offset"] + data["X"] @ beta

        tau = pt.stack([
            pm.HalfStudentT('sd_herd__Intercept', nu=3.0, sigma=2.5),
        ])
        L = pt.eye(1)  # no correlations
        z = pm.Normal("z_herd", 0, 1, dims=("herd_level", "herd_effect"))
        r = pm.Deterministic("r_herd", z @ (tau[:, None] * L).T, dims=("herd_level", "herd_effect"))  # non-centred
        by_row = r[data["group_herd"]] * data["Z_herd"]
        mu = mu + by_row.sum(axis=1)

        mu = pm.Deterministic("mu", mu, dims="row")  # the linear predictor
        trials = data["trials"]
        pm.Binomial("y", n=trials, logit_p=mu, observed=data["y"], dims="row")
    return model
