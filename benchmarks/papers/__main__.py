"""Prints both papers' tables as Markdown."""

import argparse
import time

from joblib import parallel_config

from benchmarks.papers import nofm, trepan
from benchmarks.runs import hardware

PAPERS = {"trepan": trepan, "nofm": nofm}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Rerun the TREPAN and NofM papers' experiments.")
    parser.add_argument("--papers", nargs="+", choices=list(PAPERS), default=list(PAPERS))
    parser.add_argument("--jobs", type=int, default=-1, help="processes; by default one a core")
    parser.add_argument("--quick", action="store_true", help="a trial with two folds")
    options = parser.parse_args(arguments)
    start = time.perf_counter()
    if options.quick:
        print("A trial with two folds: its figures do not compare with the papers'.")
    with parallel_config("loky", inner_max_num_threads=1):
        for name in options.papers:
            paper = PAPERS[name]
            paper.report(
                {task: paper.run(task, options.jobs, options.quick) for task in paper.DATA}
            )
    print(f"\n{time.perf_counter() - start:.0f} seconds in all. Each process: {hardware()}")


if __name__ == "__main__":
    main()
