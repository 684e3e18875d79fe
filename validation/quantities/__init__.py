"""A check for each quantity that is compared with its theory."""

from .degree_law import DegreeLawCheck
from .quality_response import QualityResponseCheck

__all__ = ["DegreeLawCheck", "QualityResponseCheck"]
