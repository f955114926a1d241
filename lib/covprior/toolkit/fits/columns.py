"""Saved draws as named columns, whether they come in a file, a table or an ArviZ object."""

import csv
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, TextIO

import numpy as np

from ...support.arguments import Array

# The groups' effects, and what is saved for each row. A fit can hold many thousands.
_BULK = re.compile(r"(r|z|zs|s|L|Cor|Sigma|prior|internal)_|(mu|y_sim|log_lik)\b|\w+[\[.]\d\d\d")
PARAMETERS = ("b_", "bs_", "bsp_", "sd_", "sds_", "cor_", "rescor_")
_WORDS = {"true": "1", "false": "0"} | dict.fromkeys(("", "na", "none", "<na>"), "nan")
# An ArviZ object names its library. Elsewhere, a column that only one system saves gives it away.
_LIBRARIES = {"pymc": "pymc", "nutpie": "pymc", "numpyro": "numpyro", "cmdstanpy": "stan"}
_SIGNS = {"lprior": "brms", "accept_stat__": "stan", "y_sim": "stan", "diverging": "pymc"}


class Saved(NamedTuple):
    """The columns that may be parameters, not yet as numbers, and the names of all columns.

    `maker` is the system that made the draws, where their container says so. `unsampled` is
    true where it shows that no MCMC was run.
    """

    columns: dict[str, Any]
    names: list[str]
    maker: str = ""
    unsampled: bool = False

    @property
    def system(self) -> str:
        """The system in whose words a prior is of most use, as `export` names it."""
        return self.maker or next((_SIGNS[name] for name in _SIGNS if name in self.names), "brms")


def read_columns(draws: Any) -> Saved:
    """Read draws in any of their forms, without the groups' effects."""
    if isinstance(draws, str | os.PathLike):
        with open(draws, encoding="utf-8-sig", errors="replace") as file:
            return _from_file(file)
    if hasattr(draws, "columns"):
        names = {str(name).strip(): name for name in draws.columns}
        return Saved({name: draws[names[name]] for name in filter(is_kept, names)}, list(names))
    if hasattr(draws, "get_samples"):
        steps = draws.get_extra_fields(group_by_chain=True)
        return _from_arrays(draws.get_samples(group_by_chain=True) | _diverging(steps))
    posterior = getattr(draws, "posterior", draws)
    if hasattr(posterior, "data_vars"):
        return _from_arviz(posterior, _diverging(getattr(draws, "sample_stats", {})))
    if not isinstance(posterior, Mapping) or not posterior:
        raise TypeError(
            "draws must be the path of a CSV file, a data frame, an ArviZ object or a mapping "
            f"from names to draws, not this {type(draws).__name__}."
        )
    return _from_arrays(posterior)


def numbers(column: Any, name: str) -> Array:
    """Return a column as floats, with NaN for its blanks. A decimal comma will do."""
    values = np.asarray(column)
    if values.dtype.kind in "bfiu":
        return values.astype(float)
    result = np.empty(len(values))
    for row, value in enumerate(values.tolist()):
        text = str(value).strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
        try:
            result[row] = float(_WORDS.get(text.lower(), text))
        except ValueError:
            raise ValueError(f"Draw {row + 1} of {name} is {value!r}, not a number.") from None
    return result


def is_kept(name: str) -> bool:
    """Return whether a column may be a parameter that has a prior of its own."""
    return name.startswith(PARAMETERS) or not _BULK.match(name)


def _diverging(steps: Any) -> dict[str, Any]:
    return {"diverging": steps["diverging"]} if "diverging" in steps else {}


def _from_arviz(posterior: Any, diverging: dict[str, Any]) -> Saved:
    """PyMC notes how long MCMC took. Nothing else tells its variational draws apart."""
    first = [name for name in ("chain", "draw", "sample") if name in posterior.dims]
    arrays = {name: values.transpose(*first, ...) for name, values in posterior.data_vars.items()}
    library = posterior.attrs.get("inference_library")
    unsampled = library == "pymc" and "sampling_time" not in posterior.attrs and not diverging
    saved = _from_arrays(arrays | diverging)
    return saved._replace(maker=_LIBRARIES.get(library, ""), unsampled=unsampled)


def _from_arrays(given: Mapping[str, Any]) -> Saved:
    """A single number has the shape (draws,) or (chains, draws). A vector has one more axis."""
    arrays = {name: np.asarray(values) for name, values in given.items() if is_kept(name)}
    shape: tuple[int, ...] = min((values.shape for values in arrays.values()), key=len, default=())
    if len(shape) not in (1, 2):
        raise ValueError("Each parameter's draws must have the shape (draws,) or (chains, draws).")
    columns = {".chain": np.repeat(np.arange(shape[0]), shape[1])} if len(shape) == 2 else {}
    for name, values in arrays.items():
        if values.ndim == len(shape):
            columns[name] = values.ravel()
        elif values.ndim == len(shape) + 1:
            columns |= {f"{name}[{k + 1}]": values[..., k].ravel() for k in range(values.shape[-1])}
    names = list(given)
    for name, values in given.items():
        if name.startswith("r_") and np.ndim(values) > len(shape):
            names += [f"{name}[{k + 1},1]" for k in range(np.shape(values)[len(shape)])]
    from_jax = any(type(values).__module__.startswith("jax") for values in given.values())
    return Saved(columns, names, "numpyro" if from_jax else "")


def _from_file(file: TextIO) -> Saved:
    lines = ((n, line.rstrip("\n")) for n, line in enumerate(file, 1))
    header, separator = _header(line for _, line in lines if not line.startswith("#"))
    places = [k for k, name in enumerate(header) if is_kept(name)]
    names = [header[k] for k in places]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise ValueError(f"The file has two columns named {twice[0]}.")
    split, rows = _splitter(separator, len(header), places), list[list[str]]()
    adapted = False
    for number, line in lines:
        if line.startswith("# Adaptation terminated") and not adapted:
            rows, adapted = [], True  # CmdStan's rows so far were its warm-up.
        elif line.strip(f'{separator} "') and not line.startswith("#"):
            try:
                rows.append(split(line))
            except IndexError:
                raise ValueError(
                    f"Line {number} of the file does not have the {len(header):,} columns of its "
                    "header. Was the file cut short, or something added to it?"
                ) from None
    return Saved({name: [row[k] for row in rows] for k, name in enumerate(names)}, header)


def _header(lines: Iterator[str]) -> tuple[list[str], str]:
    """Find the first line with several names in it, below any title."""
    for line in islice(lines, 20):
        if "\0" in line:  # An Excel workbook, an .rds file, or UTF-16.
            break
        separator = max(",;\t", key=re.sub(r'"[^"]*"|\[[^]]*]', "", line).count)
        names = [name.strip() for name in _fields(line, separator)]
        if sum(map(bool, names)) > 2 or any(name.startswith(("b_", "sd_")) for name in names):
            return names, separator
    raise ValueError(
        'The file is not a table of draws. In R: write.csv(as_draws_df(fit), "draws.csv"). '
        'From a spreadsheet, save it as "CSV UTF-8".'
    )


def _fields(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _splitter(separator: str, width: int, places: Sequence[int]) -> Callable[[str], list[str]]:
    """Split a row from both ends, so that its middle, the groups' effects, is never parsed."""
    edges = [-1, *places, width]
    gap = int(np.diff(edges).argmax())
    left, right = edges[gap] + 1, width - edges[gap + 1]

    def split(line: str) -> list[str]:
        if line.count(separator) == width - 1:
            fields = line.split(separator, left)[:left] + line.rsplit(separator, right)
            return [fields[k if k < left else k - width].strip('" ') for k in places]
        fields = _fields(line, separator)  # A separator within quotes, or a broken row.
        if len(fields) < width or any(fields[width:]):
            raise IndexError
        return [fields[k] for k in places]

    return split
