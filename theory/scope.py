"""Which `Preferential` models the theory covers: those whose rate follows the degree k."""

import dataclasses

import sympy

from ..models import Law, Preferential
from .errors import NoTheory, no_theory


def in_degree(model: Preferential) -> Preferential:
    """The model with its kernel in k, as `received` is k − ℓ for every node but the start's."""
    if model.kernel.argument == "k" or model.recency or isinstance(model.links, Law):
        require_degree_kernel(model)
        return model
    received = sympy.Symbol("k") - model.links
    kernel = model.kernel.function.xreplace({sympy.Symbol("received"): received})
    return dataclasses.replace(model, kernel=kernel)


def require_degree_kernel(model: Preferential) -> None:
    """Refuse a model whose rate depends on links in any way but through k."""
    if model.recency:
        raise no_theory("a rate that depends on recent links")
    if model.kernel.argument == "k":
        return
    if isinstance(model.links, Law):
        raise no_theory("a kernel in received under a law of links")
    raise NoTheory(
        "A kernel in received is solved only in the limit, by solve or derive with no n. Write "
        "k - links for received, which differs only in the start graph."
    )
