"""A class on one server: all at once, at length, and beside one visitor's large forest.

It starts its own server on loopback, and reads that process's time and memory from Linux's /proc.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from random import Random
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
from _student import Student

from treetutor.text.language import languages
from treetutor_app.server.cleanup import SECONDS_TO_RECONNECT
from treetutor_app.sitemap import HOME, PAGES

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from driving import server_process

PAUSE_SECONDS = (2, 14)
# Of every so many visitors one uploads a table, and of every so many uploads one is large.
UPLOADS_ONE_IN, LARGE_ONE_IN = 4, 5
LARGE_BYTES, N_SLOWEST = 1_000_000, 4


class Server:
    def __init__(self, address, process):
        self.address, self._folder = address, Path("/proc", str(process))

    def processor_seconds(self):
        fields = (self._folder / "stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, which="VmRSS"):
        return int((self._folder / "status").read_text().split(f"{which}:")[1].split()[0]) * 1024 / 1e6

    async def until_idle(self):
        """Its compiler has ended, and it has stopped working."""
        while True:
            before = self.processor_seconds()
            await asyncio.sleep(1)
            is_compiling = (self._folder / "task" / self._folder.name / "children").read_text()
            if not is_compiling and self.processor_seconds() - before < 0.1:
                return


def table(n_rows, n_columns, seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, n_columns)).round(3)
    label = np.where(X[:, 0] * X[:, 1] + X[:, 2] + random.normal(size=n_rows) / 2 > 0, "yes", "no")
    return pd.DataFrame(X).add_prefix("x").assign(label=label).to_csv(index=False).encode()


def spread(seconds):
    if not seconds:
        return " | | "
    return " | ".join(f"{one:.2f} s" for one in np.percentile(seconds, (50, 95, 100)))


def heading(*names):
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")


@asynccontextmanager
async def class_of(server, size, codes, errors):
    async with AsyncExitStack() as stack:
        students = [Student(server.address, codes[number * len(codes) // size]) for number in range(size)]
        for student in students:
            await stack.enter_async_context(student)
        yield students
    errors.extend(error for student in students for error in student.errors)


async def all_at_once(server, options, errors):
    """The lecturer has shown each page in the first language, and then the class opens it in new tabs."""
    heading("Opened by all at once", "Median", "95%", "Slowest", "Processor time each")
    for page in options.pages:
        async with class_of(server, 1, options.languages, errors) as (lecturer,):
            await lecturer.open(page)
        async with class_of(server, options.visitors, options.languages, errors) as students:
            before = server.processor_seconds()
            seconds = await asyncio.gather(*(student.open(page) for student in students))
            each = (server.processor_seconds() - before) / len(students)
        print(f"| {PAGES[page]} | {spread(seconds)} | {1000 * each:.0f} ms |", flush=True)


async def work(student, random, pages, seconds, is_over):
    await asyncio.sleep(random.uniform(0, PAUSE_SECONDS[1]))
    while not is_over():
        moves = not student.page or random.random() < 0.25
        seconds.append(
            await (student.open(random.choice(pages)) if moves else student.change_something(random))
        )
        await asyncio.sleep(random.uniform(*PAUSE_SECONDS))


async def soak(server, options, errors):
    seconds, start = [], time.monotonic()

    async def attend(number, student):
        random = Random(number)
        if number % UPLOADS_ONE_IN == 0:
            shape = (2000, 10) if number % (UPLOADS_ONE_IN * LARGE_ONE_IN) else (50_000, 20)
            await student.open(HOME)
            await student.upload(f"table {number}.csv", await asyncio.to_thread(table, *shape, number))
        await work(
            student, random, options.pages, seconds, lambda: time.monotonic() - start > options.seconds
        )

    await server.until_idle()
    heading("Changing settings", "Requests", "Median", "95%", "Slowest", "Cores in use", "Memory")
    print(f"| Before | | | | | | {server.megabytes():.0f} MB |")
    async with class_of(server, options.visitors, options.languages, errors) as students:
        lesson = asyncio.gather(*(attend(number, student) for number, student in enumerate(students)))
        while not lesson.done():
            since, before = time.monotonic(), server.processor_seconds()
            await asyncio.wait([lesson], timeout=max(options.seconds / 10, 10))
            cores = (server.processor_seconds() - before) / (time.monotonic() - since)
            print(
                f"| To {time.monotonic() - start:.0f} s | {len(seconds)} | {spread(seconds)} "
                f"| {cores:.2f} | {server.megabytes():.0f} MB |",
                flush=True,
            )
            seconds.clear()
        await lesson
    await asyncio.sleep(options.afterwards)
    print(f"| {options.afterwards} s after all have left | | | | | | {server.megabytes():.0f} MB |")
    print(f"| At most | | | | | | {server.megabytes('VmHWM'):.0f} MB |")
    slowest_requests(students)


def slowest_requests(students):
    heading("Slowest requests", "Uploaded", "Queued", "Page")
    for is_large in (True, False):
        group = [one for one in students if (one.uploaded_bytes > LARGE_BYTES) == is_large]
        found = sorted((*request, one.uploaded_bytes) for one in group for request in one.requests)
        for seconds, was_queued, link, n_bytes in found[::-1][:N_SLOWEST]:
            print(f"| {seconds:.1f} s | {n_bytes / 1e6:.1f} MB | {'yes' if was_queued else 'no'} | {link} |")


async def beside_a_forest(server, options, errors):
    heading("The others, changing settings on Grow", "Requests", "Median", "95%", "Slowest")
    async with class_of(server, options.visitors, options.languages, errors) as (grower, *others):
        await asyncio.gather(*(student.open(HOME) for student in (grower, *others)))
        await grower.upload("large.csv", table(100_000, 20, 0))
        link = dict(parse_qsl(grower.query), forest_n_estimators=500, forest_max_depth=10)

        async def meanwhile(what, occupation):
            seconds, busy = [], asyncio.ensure_future(occupation)
            await asyncio.gather(
                *(work(one, Random(number), [HOME], seconds, busy.done) for number, one in enumerate(others))
            )
            print(f"| {what} | {len(seconds)} | {spread(seconds)} |", flush=True)
            return busy.result()

        await meanwhile("By themselves", asyncio.sleep(15))
        took = await meanwhile("Beside a forest on 100,000 × 20", grower.open("forest", **link))
        print(f"\nThe forest, of 500 trees of depth 10, took {took:.1f} s.")
        abandoned = asyncio.ensure_future(grower.open("forest", **link, forest_random_state=1))
        await asyncio.sleep(2)
        abandoned.cancel()
        await grower.socket.close()
        before = server.processor_seconds()
        await server.until_idle()
        print(f"Another, whose tab was closed, used {server.processor_seconds() - before:.1f} s more.")


PARTS = {"burst": all_at_once, "soak": soak, "forest": beside_a_forest}


async def play(server, options):
    errors = []
    await server.until_idle()
    for part in options.parts:
        await PARTS[part](server, options, errors)
    print(f"\nErrors: {len(errors)}", *errors, sep="\n")
    return bool(errors)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS), help="what to measure")
    parser.add_argument("--pages", nargs="+", choices=PAGES, default=list(PAGES), help="where they go")
    parser.add_argument("--visitors", type=int, default=60, help="the size of the class")
    parser.add_argument(
        "--languages",
        nargs="+",
        choices=languages(),
        default=list(languages()),
        help="their browsers' languages",
    )
    parser.add_argument("--seconds", type=int, default=600, help="the length of the soak")
    parser.add_argument(
        "--afterwards", type=int, default=SECONDS_TO_RECONNECT + 45, help="seconds after the soak"
    )
    options = parser.parse_args()
    subprocess.run([sys.executable, "-m", "treetutor_app.server.warm_up"], check=True, capture_output=True)
    with server_process() as started:
        sys.exit(asyncio.run(play(Server(*started), options)))


if __name__ == "__main__":
    main()
