"""The rate equation at a finite size, solved on a given clock.

Let a clock advance by 1/M at each draw, where M is the total rate. A node that is small beside M is
then a birth process in the time that passes on it, and a network's degree law is the mean of those
processes over its nodes. That needs no limit, so it holds in every phase.

thinning    a few weighted nodes that stand for all of them
linear      the rate ζr + η
kernel      the rate ζA(k)
"""

from .kernel import kernel_ccdf, kernel_mean
from .linear import linear_ccdf, negative_binomial_ccdf
from .thinning import cell_width, thinned

__all__ = [
    "cell_width",
    "kernel_ccdf",
    "kernel_mean",
    "linear_ccdf",
    "negative_binomial_ccdf",
    "thinned",
]
