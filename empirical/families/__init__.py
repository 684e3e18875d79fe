"""The models that can be fitted, each as a `GrowthFamily`.

growth      that contract
stated/     a model's text, as arrays that depend on its free constants
rates/      the models in which nodes are chosen in proportion to rates
ranking/    the ranking model
"""

from .growth import MECHANISMS, NONE, GrowthFamily, Hidden, with_links_of

__all__ = ["MECHANISMS", "NONE", "GrowthFamily", "Hidden", "with_links_of"]
