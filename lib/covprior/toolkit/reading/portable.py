"""From a data frame to numbers. Exported Python programs carry the source of these functions.

So they use nothing but NumPy, pandas and each other, and `Model` and the program read alike.
"""

import numpy as np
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


def poly(x: np.ndarray, degree: int) -> np.ndarray:
    """As R's poly(): orthogonal columns of length 1, for the powers 1 to `degree`."""
    require(len(np.unique(x)) > degree, "poly() needs more distinct values than its degree.")
    Q, R = np.linalg.qr(np.vander(scale(x), degree + 1, increasing=True))
    return (Q * np.sign(np.diag(R)))[:, 1:]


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
