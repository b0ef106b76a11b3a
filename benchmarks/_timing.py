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


def best_times(jobs, repeats):
    """Each job's least processor time. They take turns, so that a busy spell slows them all."""
    times = [[] for _ in jobs]
    for _ in range(repeats):
        for job, own in zip(jobs, times, strict=True):
            start = time.process_time()
            job()
            own.append(time.process_time() - start)
    return [min(own) for own in times]
