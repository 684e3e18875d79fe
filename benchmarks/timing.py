"""Timing side by side, and printing the result as a Markdown table."""

import time


def best(*jobs, seconds=2.0, least=3, most=200):
    """The least time of each job, warm, run in turn so that they meet the same noise."""
    times = [[] for _ in jobs]
    deadline = time.perf_counter() + seconds
    while len(times[0]) < least or (time.perf_counter() < deadline and len(times[0]) < most):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def header(*names):
    row(*names)
    print("|" + "---|" * len(names))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def ratio(top, bottom):
    return f"{top / bottom:.1f}×"
