"""Data that ships with the library."""

from __future__ import annotations

from importlib import resources
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arguments import Array


class SleepStudy(NamedTuple):
    """The 180 rows of the sleep study, as three columns."""

    subject: NDArray[np.int64]
    days: Array
    reaction: Array


def sleepstudy() -> SleepStudy:
    """Load the mean reaction times (ms) of 18 subjects on 10 days of restricted sleep.

    References
    ----------
    Measured by Belenky and colleagues (2003), Journal of Sleep Research 12, 1-12.
    Distributed with the R package lme4 (GPL 2 or later).

    Examples
    --------
    >>> subject, days, reaction = sleepstudy()
    >>> len(reaction), len(set(subject))
    (180, 18)
    """
    with (resources.files("covprior") / "data" / "sleepstudy.csv").open() as file:
        subject, days, reaction = np.loadtxt(file, delimiter=",", skiprows=1, unpack=True)
    return SleepStudy(subject.astype(np.int64), days, reaction)
