"""The sampler of the additive model, which is the multiplicative one with ζ = 1."""

from ...models import Additive
from ..network import Network
from .contract import Plan, register_sampler
from .multiplicative import grow_by_linear_rates


@register_sampler(Additive, stream_version=1, follows_dates=True)
def grow_additive(model: Additive, plan: Plan) -> Network:
    """Each newcomer links to distinct older nodes, in proportion to r + η."""
    return grow_by_linear_rates(model, plan)
