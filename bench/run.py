"""Runs the benchmark against the server that the PG* variables name, and prints its table. See docs/benchmarks.md."""

import argparse
import os
import sys
from collections.abc import Callable, Collection
from pathlib import Path

# The peers read these as they load. The server is running already, so its threads are not affected.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import inputs
import models
import peers
import psycopg
import reviews
import training
import vectors
from harness import Bench, Timing
from table import figure, print_table

HERE = Path(__file__).resolve().parent
SERVER = """SELECT format('kgpredict %s (%s, %s) on PostgreSQL %s, with up to %s threads.', version, instructions, blas,
            current_setting('server_version'), current_setting('kgpredict.max_threads')) FROM build_info()"""


def workspaces(bench: Bench) -> None:
    """Calls whose time depends on no input."""
    names = "SELECT 'workspace_' || n AS name FROM generate_series(1, 10) n"
    bench.calls("create_workspace(name)", names)
    made = "SELECT nspname::text AS name FROM pg_namespace WHERE nspname LIKE 'workspace%'"
    bench.calls("upgrade_workspace(name)", made)
    bench.calls("grant_access(name, 'public', 'review')", made)
    bench.calls("list_access(name)", made)
    bench.calls("revoke_access(name, 'public')", made)
    bench.job("build_info", "SELECT build_info()")
    bench.job("memory_use", "SELECT memory_use()")


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part
    for part in (
        training.training,
        training.paragraphs,
        training.ontology,
        models.links,
        models.joint,
        models.prediction,
        reviews.documents,
        reviews.pairs,
        reviews.text,
        vectors.vectors,
        workspaces,
    )
}


def some_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def parse(given: str) -> list[str]:
        if not set(given.split(",")) <= set(choices):
            raise argparse.ArgumentTypeError(f"choose from {','.join(choices)}")
        return given.split(",")

    return parse


def fresh_database(bench: Bench) -> None:
    with psycopg.connect(autocommit=True) as connection:
        connection.execute("DROP DATABASE IF EXISTS bench WITH (FORCE)")
        connection.execute("CREATE DATABASE bench")
    bench.run("CREATE EXTENSION kgpredict")
    for script in ("generators.sql", "review.sql"):
        bench.run((HERE / script).read_text(encoding="utf-8"))


def untimed_functions(bench: Bench) -> set[str]:
    sql = r"SELECT proname FROM pg_proc WHERE pronamespace = 'kgpredict'::regnamespace AND proname NOT LIKE '\_%'"
    return {name for (name,) in bench.run(sql)}.difference(*(timing.functions for timing in bench.timings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--parts", type=some_of(PARTS), default=list(PARTS))
    parser.add_argument("--sizes", type=some_of(inputs.ENTITIES), default=["small", "usual", "large"])
    arguments = parser.parse_args()
    hardware = peers.measure_hardware()
    timings: list[Timing] = []
    failures = []
    for part in arguments.parts:
        for size in [""] if PARTS[part] in (workspaces, training.ontology) else arguments.sizes:
            bench = Bench(part, size, arguments.data, hardware, timings)
            fresh_database(bench)
            try:
                PARTS[part](bench)
            except psycopg.Error as error:  # the other parts are still worth having
                failures.append(f"{part}, {size} failed: {error}")
    print(bench.value(SERVER))
    print(f"The peers have {peers.describe_blas()}.")
    print(f"One thread does {figure(hardware.flops / 1e9)} GFLOP/s and reads {figure(hardware.bytes / 1e9)} GB/s.")
    print(f"Two do {figure(hardware.gain)} times as many.\n")
    print_table(timings)
    if set(arguments.parts) == set(PARTS) and (missing := untimed_functions(bench)):
        failures.append(f"These public functions have no timing: {', '.join(sorted(missing))}")
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
