"""The names by which stores know netgrowth's own classes and functions.

The digest of a user's ranker or measure holds the qualified name of each thing of ours that it
reads or derives from. If that name followed the file, moving a class would cut users off from their
stores. So a public name that leaves its file is listed here, under the module that stores know.
"""

_KNOWN_UNDER = {
    "models.densities": "Density Truncated",
    "models.expressions": "Number",
    "models.families": "Beta Exponential Gamma Lognormal Pareto Power Uniform",
    "models.functions": "Curve",
    "models.laws": "Fixed Law Mixture Observed Unknown law",
    "models.model": "Model parse",
    "models.naming": "named",
    "models.neighbours": "Bollobas Preferential",
    "models.scipy_discrete": "Endless Underflowing",
    "models.scipy_laws": "SciPyLaw",
    "theory.critical": "critical_value",
    "theory.degrees": "DegreeLaw",
    "theory.ranking": "active_nodes mean_indegree",
    "theory.sides": "NoStationaryLaw Pair",
    "theory.solution": "Solution solve",
    "theory.steps": "Derivation derive",
    "theory.tables": "table",
    "theory.tails": "Tail",
    "simulate.growth": "grow",
    "simulate.measures": "metrics",
    "simulate.network": "Network",
    "simulate.scoring": "SoFar scores",
    "simulate.store": "read_store",
    "simulate.streams": "replicate_seed",
    "simulate.summaries": "contrast plot_curve plot_heat_map summarise",
    "simulate.sweeps": "FailedPoint sweep",
    "validation.comparison": "Comparison compare",
    "validation.delta": "DeltaFit checks delta_fit",
    "validation.histories": "History history",
    "validation.reproduction": "reproduce",
    "empirical.counterfactuals": "counterfactual",
    "empirical.fitting": "Fit fit",
    "empirical.reading.read": "read",
}
_MODULES = {
    (module.partition(".")[0], name): module
    for module, names in _KNOWN_UNDER.items()
    for name in names.split()
}


def stored_name(module: str, name: str) -> str:
    """The qualified name in a digest, for the thing that a module defines under `name`."""
    library, _, path = module.partition(".")
    package, _, _ = path.partition(".")
    if library == "netgrowth" and (package, name) in _MODULES:
        return f"netgrowth.{_MODULES[package, name]}.{name}"
    return f"{module}.{name}"
