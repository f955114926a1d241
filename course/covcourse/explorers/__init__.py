"""Live pictures, one for each lesson. Display one by ending a cell with it.

The tests, the benchmark and the web edition cover every name in `__all__`.
"""

from .coding import Coding
from .dimension import Dimension
from .induced_covariance import InducedCovariance
from .many_studies import ManyStudies
from .one_matrix import OneMatrix
from .other_priors import OtherPriors
from .own_model import OwnModel
from .prior_and_data import PriorAndData
from .same_marginals import SameMarginals
from .shape import Shape
from .simulated_groups import SimulatedGroups
from .two_priors import TwoPriors
from .valid_region import ValidRegion
from .workbench import Workbench

__all__ = [
    "Coding",
    "Dimension",
    "InducedCovariance",
    "ManyStudies",
    "OneMatrix",
    "OtherPriors",
    "OwnModel",
    "PriorAndData",
    "SameMarginals",
    "Shape",
    "SimulatedGroups",
    "TwoPriors",
    "ValidRegion",
    "Workbench",
]
