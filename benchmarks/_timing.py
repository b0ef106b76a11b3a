"""How the benchmarks time a job."""

import time


def best_time(job, repeats, clock=time.perf_counter):
    """The seconds of the quickest run, which leaves compiling out."""
    times = []
    for _ in range(repeats):
        start = clock()
        job()
        times.append(clock() - start)
    return min(times)
