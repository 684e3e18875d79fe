"""`compare`: choosing the checks for a model, running them, and gathering what they found."""

from typing import Any

from ..models import MAX_NODES, Indegree, Model, Random, Ranking, as_model, whole_number
from ..simulate import seed_of
from ..theory import Solution, one_or_pair
from .auditing import exact_checks, tallies_of
from .comparison import Comparison
from .delta import DeltaFit, delta_check, delta_found, has_delta_fit, responds_to_quality
from .judge import judge
from .quantities import DegreeLawCheck, moment_checks, no_approach, theory_at
from .replicates import Generator, Replicates

_REPLICATES = 20
_REPLICATES_FOR_DELTA = 100  # its errors are the larger
_MOST_REPLICATES = 1_000_000
_LEAST_EVENTS = 5000  # links, with which a class that has half of them is known to about 6%
_ORDER_REMEDY = (
    "If the nodes are not numbered by arrival, pass ordered=False. For a large start graph, give "
    "its nodes as start=."
)


def compare(
    model: Model | str,
    n: int | None = None,
    replicates: int = _REPLICATES,
    rng: Any = None,
    against: Model | str | None = None,
    generator: Generator | None = None,
    *,
    ordered: bool = True,
    start: int | None = None,
) -> Comparison:
    r"""Grow networks, and say whether they follow a model and its theory.

    These are separate checks, with one false-alarm rate over all of them:

    - the structure, the rule link by link, and the nodes' values, as in `audit`;
    - the degree law, against the rate equation at this size;
    - the total rate M, against the implicit equation. It measures the exponent too, as
      :math:`1 + M/(\ell t \zeta^*)` for a linear rate;
    - the δ-fits of a ranking model.

    The verdict is ``"disagrees"`` if any check does, and ``"agrees"`` if all that can be decided
    agree. It is ``"inconclusive"`` if neither the rule nor the degrees can be decided.

    Parameters
    ----------
    model : Model or str
    n, replicates : int
        The size and number of the networks. n defaults to 1e5, or 1e4 for the ranking model.
    rng : int, SeedSequence or Generator, optional
    against : Model or str, optional
        Hold the networks to this model instead.
    generator : function, optional
        Take the networks from your own simulator instead. It gets n and an integer seed, and
        returns a networkx, igraph or NetworKit graph, or an array of (source, target) rows.
    ordered : bool
        False says that the generator does not number its nodes by arrival. Then only loops,
        repeats and the degree law are checked.
    start : int, optional
        The nodes that the generator starts from, if they may be more than 100.

    Examples
    --------
    >>> from netgrowth import validation
    >>> result = validation.compare("multiplicative(zeta=uniform(0, 1))", rng=1)
    >>> result.verdict, round(result.exponent, 2)
    ('agrees', 2.25)
    >>> validation.compare("additive(eta=1)", rng=1, against="additive(eta=1.02)").verdict
    'disagrees'
    """
    model = as_model(model)
    against = model if against is None else as_model(against)
    model.require_values()
    against.require_values()
    if against.directed != model.directed:
        raise ValueError(f"{model} and {against} must both be directed, or neither.")
    if isinstance(against, Ranking) != isinstance(model, Ranking):
        raise ValueError(f"{model} and {against} must both be ranking models, or neither.")
    n = whole_number("n", model.usual_size if n is None else n, 2, MAX_NODES)
    replicates = whole_number("replicates", replicates, 2, _MOST_REPLICATES)
    if generator is None and (start is not None or not ordered):
        raise ValueError("ordered and start describe a generator. Give one, or leave them out.")
    if start is not None:
        start = whole_number("start", start, 1, n)
    networks = Replicates(model, against, n, replicates, seed_of(rng), generator, start, ordered)
    return _compared(networks)


def checks(
    model: Model | str,
    n: int | None = None,
    replicates: int | None = None,
    rng: Any = None,
    against: Model | str | None = None,
) -> list[Comparison | DeltaFit]:
    """What the command `validate` shows: a comparison, and then its δ-fits if it has any.

    Those take 100 networks by default, under the rankers for which they have a theory.

    Examples
    --------
    >>> from netgrowth import validation
    >>> [type(result).__name__ for result in validation.checks("ranking(0.5, 0.7)", 1000, 5)]
    ['Comparison', 'DeltaFit']
    """
    model = as_model(model)
    if replicates is None:
        has_theory = isinstance(model.fields.get("ranker"), Indegree | Random)
        needs_more = has_theory and responds_to_quality(model)
        replicates = _REPLICATES_FOR_DELTA if needs_more else _REPLICATES
    comparison = compare(model, n, replicates, rng, against)
    return [comparison, comparison.delta] if comparison.delta else [comparison]


def _compared(networks: Replicates) -> Comparison:
    import pandas as pd

    against = networks.against
    n = networks.n
    solution, no_theory = theory_at(against, n)
    exact = exact_checks(against, _LEAST_EVENTS, _ORDER_REMEDY if networks.generator else "")
    laws = [DegreeLawCheck(against, solution, name, n) for name in _law_names(against, solution)]
    moments = moment_checks(against, solution, no_theory, n, rests_on=exact)
    delta = delta_check(networks, solution, no_theory) if has_delta_fit(networks) else None
    judgement = judge([*exact, *laws, *moments, *([delta] if delta else [])], networks)

    degrees = [found for check in laws if (found := judgement.evidence(check))]
    approaches = [judgement.evidence(check) or no_approach() for check in moments]
    approaches = approaches or [no_approach()]
    return Comparison(
        model=networks.model,
        against=against,
        seed=networks.seed,
        n=n,
        replicates=networks.count,
        solution=solution,
        verdict=judgement.verdict,
        reason=judgement.reason,
        checks=judgement.table,
        exponent=one_or_pair([found.exponent for found in approaches]),
        exponent_error=one_or_pair([found.error for found in approaches]),
        table=pd.concat([found.table for found in degrees], ignore_index=True),
        tallies=tallies_of(judgement, exact),
        approach=pd.concat([found.table for found in approaches], ignore_index=True),
        tails=[found.tail for found in degrees if found.tail],
        delta=delta_found(networks, judgement.findings[delta]) if delta else None,
    )


def _law_names(model: Model, solution: Solution | None) -> list[str]:
    """The degrees to compare, under the network's names for them."""
    if isinstance(model, Ranking):
        return list(dict.fromkeys(["indegree", *(solution.laws if solution else ())]))
    if solution and solution.laws:
        return list(solution.laws)
    return ["indegree", "outdegree"] if model.directed else ["degree"]
