"""Saved draws as named columns, whether they come in a file, a table or an ArviZ object."""

import csv
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TextIO

import numpy as np

from ...support.arguments import Array

CHAINS = (".chain", "chain__", "chain")
# The groups' effects, and what is saved for each row. A fit can hold many thousands.
_BULK = re.compile(r"(r|z|zs|s|L|Cor|Sigma|prior|internal)_|(mu|y_sim|log_lik)\b|\w+[\[.]\d\d\d")


def read_columns(draws: Any) -> dict[str, Any]:
    """Return the columns by name, without the groups' effects. They are not yet numbers."""
    if isinstance(draws, str | os.PathLike):
        with open(draws, encoding="utf-8-sig", errors="replace") as file:
            return _from_file(file)
    if hasattr(draws, "columns"):
        return {str(name).strip(): draws[name] for name in draws.columns if is_kept(str(name))}
    if hasattr(draws, "get_samples"):
        draws = draws.get_samples(group_by_chain=True)
    draws = getattr(draws, "posterior", draws)
    if hasattr(draws, "data_vars"):
        first = [name for name in ("chain", "draw", "sample") if name in draws.dims]
        draws = {name: values.transpose(*first, ...) for name, values in draws.data_vars.items()}
    if not isinstance(draws, Mapping) or not draws:
        raise TypeError(
            "draws must be the path of a CSV file, a data frame, an ArviZ object or a mapping "
            f"from names to draws, not this {type(draws).__name__}."
        )
    return _from_arrays({name: np.asarray(x) for name, x in draws.items() if is_kept(name)})


def numbers(column: Any, name: str) -> Array:
    """Return a column as floats, with NaN for its blanks. A decimal comma will do."""
    values = np.asarray(column)
    if values.dtype.kind in "fiu":
        return values.astype(float)
    result = np.empty(len(values))
    for row, value in enumerate(values.tolist()):
        text = str(value).strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
        try:
            result[row] = np.nan if text in ("", "NA", "None", "<NA>") else float(text)
        except ValueError:
            raise ValueError(f"Draw {row + 1} of {name} is {value!r}, not a number.") from None
    return result


def is_kept(name: str) -> bool:
    """Return whether a column may be a parameter that has a prior of its own."""
    return not _BULK.match(name)


def _from_arrays(arrays: dict[str, Any]) -> dict[str, Any]:
    """A single number has the shape (draws,) or (chains, draws). A vector has one more axis."""
    shape: tuple[int, ...] = min((values.shape for values in arrays.values()), key=len, default=())
    if len(shape) not in (1, 2):
        raise ValueError("Each parameter's draws must have the shape (draws,) or (chains, draws).")
    columns = {".chain": np.repeat(np.arange(shape[0]), shape[1])} if len(shape) == 2 else {}
    for name, values in arrays.items():
        if values.ndim == len(shape):
            columns[name] = values.ravel()
        elif values.ndim == len(shape) + 1:
            columns |= {f"{name}[{k + 1}]": values[..., k].ravel() for k in range(values.shape[-1])}
    return columns


def _from_file(file: TextIO) -> dict[str, Any]:
    lines = ((n, line.rstrip("\n")) for n, line in enumerate(file, 1) if line[0] != "#")
    header, separator = _header(lines)
    places = [k for k, name in enumerate(header) if is_kept(name)]
    names = [header[k] for k in places]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise ValueError(f"The file has two columns named {twice[0]}.")
    split, rows = _splitter(separator, len(header), places), []
    for number, line in lines:
        if line.strip(f'{separator} "'):
            try:
                rows.append(split(line))
            except IndexError:
                raise ValueError(
                    f"Line {number} of the file does not have the {len(header):,} columns of its "
                    "header. Was the file cut short, or something added to it?"
                ) from None
    return {name: [row[k] for row in rows] for k, name in enumerate(names)}


def _header(lines: Iterator[tuple[int, str]]) -> tuple[list[str], str]:
    """Find the first line with several names in it, below any title."""
    for _, (_, line) in zip(range(20), lines, strict=False):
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
