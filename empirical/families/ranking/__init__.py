"""The ranking model's likelihood."""

from .likelihood import Candidate, Evaluation, Likelihood, Posterior
from .priors import SPREADS

__all__ = ["SPREADS", "Candidate", "Evaluation", "Likelihood", "Posterior"]
