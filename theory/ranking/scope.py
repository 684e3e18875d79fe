"""Which ranking models the theory covers."""

from ...models import Indegree, Law, Random, Ranking
from ..errors import no_theory

# The theory's ranking is always fresh. It holds for one that is kept for a few steps, or for a
# small share of the whole growth.
_FEW_STEPS = 10
_LEAST_REFRESHES = 200


def treats_all_alike(model: Ranking) -> bool:
    """Whether every node has the same chance from the ranking, whatever its past."""
    return model.beta == 0 or model.alpha == 0 or isinstance(model.ranker, Random)


def is_stale(model: Ranking) -> bool:
    """Whether a ranking that matters is kept for several steps."""
    return model.refresh != 1 and model.alpha != 0 and model.beta != 0


def require_theory(model: Ranking) -> None:
    """Refuse a model whose indegree the theory does not describe."""
    if model.removal:
        raise no_theory("the indegree under removal")
    if model.ageing:
        raise no_theory("the indegree under ageing")
    if isinstance(model.links, Law):
        raise no_theory("the ranking model with a law of links")
    if not (treats_all_alike(model) or isinstance(model.ranker, Indegree)):
        raise no_theory(f"the ranker {model.ranker} at beta > 0")


def require_fresh(model: Ranking, n: int) -> None:
    """Refuse a ranking that is kept so long that newcomers' wait at the bottom matters."""
    if is_stale(model) and model.refresh > max(_FEW_STEPS, n / _LEAST_REFRESHES):
        raise no_theory(f"a ranking as stale as refresh = {model.refresh} at n = {n:,}")
