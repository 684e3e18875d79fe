"""Timing side by side, and printing the result as a Markdown table."""

import time


def best(*jobs, seconds=2.0, least=3, most=200):
    """The least time of each job, warm, run in turn so that they meet the same noise."""
    times = [[] for _ in jobs]
    deadline = time.perf_counter() + seconds
    while len(times[0]) < least or (time.perf_counter() < deadline and len(times[0]) < most):
        for job, own in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            own.append(time.perf_counter() - start)
    return [min(own) for own in times]


def header(*names):
    row(*names)
    print("|" + "---|" * len(names))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def judged(ratio, target, at_most=False):
    met = ratio <= target if at_most else ratio >= target
    return f"{ratio:.1f}×", f"{'≤' if at_most else '≥'} {target}×" + ("" if met else ", **missed**")
