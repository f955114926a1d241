"""The pandas code that turns a data frame into a model's arrays."""

from ..models.specification import Specification
from ..models.terms import Columns
from .spellings import commented, indented

_SCALE = """\
def scale(x):
    return (x - x.mean()) / x.std(ddof=1)
"""


def preparing_code(model: Specification, names: list[str]) -> list[str]:
    """Write the function that turns a data frame into arrays, and any function that it calls."""
    design, source = model.design, model.design.source
    assert source is not None
    body = [
        '"""Turn a data frame into arrays. Without the outcome, the model is the prior."""',
        f"if df[{list(source.columns)!r}].isna().any(axis=None):",
        '    raise ValueError("A predictor or a group has a missing value.")',
        "ones = np.ones(len(df))",
        f'data = {{"y": None, "offset": np.asarray(ones * ({source.offset_code or 0}))}}',
        f"if set({list(source.outcome_columns)!r}) <= set(df.columns):",
    ]
    kind = "int" if model.outcome_law.counts else "float"
    body += [
        f"    if df[{list(source.outcome_columns)!r}].isna().any(axis=None):",
        '        raise ValueError("An outcome is missing.")',
        f'    data["y"] = np.asarray({source.outcome_code}).astype({kind})',
    ]
    if source.trials_code:
        body.append(f'data["trials"] = np.asarray(ones * {source.trials_code}).astype(int)')
    if model.beta:
        body += _matrix("X", design.X)
    if model.centred and len(model.beta) > 1:
        body.append('data["X"][:, 1:] -= data["X"][:, 1:].mean(axis=0)  # centred, as in brms')
    for term, name in zip(model.terms, names, strict=True):
        body += [
            *_matrix(f"Z_{name}", term.columns),
            f"keys = pd.MultiIndex.from_frame(df[{list(term.keys)!r}])",
            f'data["group_{name}"], labels = keys.factorize()  # in order of first appearance',
            f'data["J_{name}"] = len(labels)',
        ]
    function = "\n".join(["def prepare(df):", *indented([*body, "return data"], 4)]) + "\n"
    return [_SCALE, function] if "scale(" in function else [function]


def _matrix(key: str, columns: Columns) -> list[str]:
    lines = []
    for code, name in zip(columns.code, columns.names, strict=True):
        column = "ones" if code == "1" else f"ones * {code}"
        lines.append(f"    {column},  # {commented(name)}")
    return [f'data["{key}"] = np.column_stack([', *lines, "])"]
