"""The loops that Numba compiles. Checks and allocation stay in Python.

Importing any of these modules imports Numba, which is slow. So this file imports none of them, and
their callers import them inside functions.

The loops are tuned. Where one adds or multiplies a comparison instead of testing it, the outcome
is as good as random, and a mispredicted branch would cost more than the arithmetic.
"""

# pyright: reportUnsupportedDunderAll=false
__all__ = ["bits", "compiler", "preferential", "ranking", "records", "replay", "tree", "urn"]
