"""Priors for the scales and correlations of random effects, and checks of what they imply.

Plots are in `covprior.plots`, which is imported separately because it needs Matplotlib.
"""

from .matrices.covariance import covariance, decompose, recentre
from .matrices.validity import CorrelationCheck, check_correlation, correlation_bounds
from .priors.alternatives import Decov, HuangWand, InverseWishart
from .priors.draws import Draws
from .priors.joint import JointPrior
from .priors.lkj import LKJ
from .priors.pairwise import PairwisePrior, correlation_between
from .priors.scales import discrete, exponential, half_cauchy, half_normal, half_t, scale_between
from .priors.uncorrelated import Uncorrelated
from .support.arguments import Array
from .support.datasets import sleepstudy
from .support.table import Table
from .toolkit.audit.estimates import Share
from .toolkit.audit.report import Audit, audit
from .toolkit.export import export
from .toolkit.fits.posterior import ModelPosterior, posterior
from .toolkit.fits.sensitivity import ModelSensitivity, sensitivity
from .toolkit.fits.weights import Answer
from .toolkit.gaussian.likelihood import MixedModel
from .toolkit.gaussian.posterior import Posterior, Sensitivity
from .toolkit.gaussian.sampler import SamplingError
from .toolkit.models.simulation import Predictive, prior_predictive
from .toolkit.models.terms import Term
from .toolkit.reading.model import Model
from .toolkit.recovery.planning import recovery
from .toolkit.recovery.report import Recoveries, Recovery

__all__ = [
    "Answer",
    "Array",
    "Audit",
    "CorrelationCheck",
    "Decov",
    "Draws",
    "HuangWand",
    "InverseWishart",
    "JointPrior",
    "LKJ",
    "MixedModel",
    "Model",
    "ModelPosterior",
    "ModelSensitivity",
    "PairwisePrior",
    "Posterior",
    "Predictive",
    "Recoveries",
    "Recovery",
    "SamplingError",
    "Sensitivity",
    "Share",
    "Table",
    "Term",
    "Uncorrelated",
    "audit",
    "check_correlation",
    "correlation_between",
    "correlation_bounds",
    "covariance",
    "decompose",
    "discrete",
    "exponential",
    "export",
    "half_cauchy",
    "half_normal",
    "half_t",
    "posterior",
    "prior_predictive",
    "recentre",
    "recovery",
    "scale_between",
    "sensitivity",
    "sleepstudy",
]
