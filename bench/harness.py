"""Times SQL statements, cold and warm, and keeps the results."""

import re
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psycopg

WARM_SECONDS = 0.3  # the aim for one warm measurement
LONGEST_REPEATED = 3  # seconds; in a longer job, what a new connection costs is lost in the noise
SHORTEST_SAMPLE = 0.03  # seconds; five runs of a shorter job say more about the machine than about the job
# Memoize would skip calls, and parallel workers would blur the count of threads.
SETTINGS = (
    "-c search_path=public,kgpredict -c client_min_messages=error -c jit=off -c enable_memoize=off"
    " -c max_parallel_workers_per_gather=0"
)


@dataclass
class Timing:
    """All times are seconds for one call."""

    part: str
    size: str
    what: str
    cold: float | None
    warm: float | None
    peak_bytes: int = 0
    functions: set[str] = field(default_factory=set)
    work: tuple[float, str] | None = None  # an amount and its unit, to show a rate
    peer: tuple[str, float] | None = None
    limit: float | None = None  # what the hardware would need for the arithmetic or the memory traffic alone
    multiplied: float = 0  # floating-point operations in sgemm
    gain: float | None = None  # on two threads: its speed over that on one

    @property
    def seconds(self) -> float:
        return self.warm or self.cold or 0


@dataclass
class Hardware:
    """Per second, for one thread."""

    flops: float
    bytes: float
    gain: float  # of two threads over one, at products that share nothing


@dataclass
class Bench:
    """One part at one size, in a database of its own."""

    part: str
    size: str
    data: Path | None
    hardware: Hardware
    timings: list[Timing]

    def connect(self, threads: int | None = None) -> psycopg.Connection[Any]:
        options = SETTINGS + (f" -c kgpredict.max_threads={threads}" if threads else "")
        return psycopg.connect(dbname="bench", options=options, autocommit=True, prepare_threshold=None)

    def run(self, sql: str) -> list[Any]:
        """Untimed. Returns the first statement's rows."""
        with self.connect() as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def value(self, sql: str) -> Any:
        return self.run(sql)[0][0]

    def record(self, what: str, cold: float | None, warm: float | None) -> Timing:
        timing = Timing(self.part, self.size, what, cold, warm)
        self.timings.append(timing)
        print(f"{self.part}, {self.size}: {what}: {timing.seconds:.3g} s", file=sys.stderr)
        return timing

    def job(self, what: str, sql: str, reset: str = "", threads: int | None = None, via: Iterable[str] = ()) -> Timing:
        """One statement. reset undoes it before it runs again, and via names functions that it calls unseen."""
        with self.connect(threads) as connection:
            cold = seconds_of(connection, sql)
            multiplied = connection.execute("SELECT _multiplied()").fetchall()[0][0]
            timing = self.record(what, cold, repeat(connection, sql, reset, cold))
            timing.multiplied = multiplied
            annotate(timing, connection, sql, via)
        return timing

    def peer_job(self, timing: Timing, name: str, sql: str, reset: str = "") -> None:
        with self.connect() as connection:
            cold = seconds_of(connection, sql)
            timing.peer = name, repeat(connection, sql, reset, cold) or cold

    def calls(self, call: str, arguments: str, what: str = "", threads: int | None = None) -> Timing:
        """A call for each row of the query arguments, or for as many as fit the time. No row is used twice."""
        self.run(
            f"DROP TABLE IF EXISTS arguments; CREATE TABLE arguments AS SELECT row_number() OVER () AS number, * "
            f"FROM ({arguments}) a; CREATE INDEX ON arguments (number); ANALYZE arguments"
        )
        rows = self.value("SELECT count(*) FROM arguments")
        if rows < 2:
            raise RuntimeError(f"too few arguments for {call}")
        with self.connect(threads) as connection:

            def per_call(first: int, count: int) -> float:
                between = f"number BETWEEN {first} AND {first + count - 1}"
                return seconds_of(connection, f"SELECT count(*) FROM arguments, {call} f WHERE {between}") / count

            connection.execute("SELECT FROM arguments WHERE number = 0")
            cold, warm, done, count = per_call(1, 1), 0.0, 1, 0
            while done < rows and count * warm < WARM_SECONDS / 2:
                next_count = min(rows - done, int(WARM_SECONDS / warm) if warm else 1)
                if next_count < count:
                    break
                count = next_count
                warm = per_call(done + 1, count)
                done += count
            timing = self.record(what or call.partition("(")[0], cold, warm)
            annotate(timing, connection, call, ())
        return timing

    def cancel(self, what: str, sql: str, seconds: float) -> None:
        """The longest wait between a time-out and its error, at several points of a statement that takes that long."""
        delays = []
        with self.connect() as connection:
            for share in (0.002, 0.01, 0.03, 0.1, 0.2):
                milliseconds = 1 + round(1000 * share * seconds)
                connection.execute(f"SET statement_timeout = {milliseconds}")
                started = time.perf_counter()
                try:
                    connection.execute(sql)
                except psycopg.errors.QueryCanceled:
                    delays.append(time.perf_counter() - started - milliseconds / 1000)
        self.record(f"{what}: from a cancel to its error, worst of {len(delays)}", None, max(delays))


def seconds_of(connection: psycopg.Connection[Any], sql: str) -> float:
    started = time.perf_counter()
    connection.execute(sql)
    return time.perf_counter() - started


def repeat(connection: psycopg.Connection[Any], sql: str, reset: str, cold: float) -> float | None:
    """The best of some more runs, after a first that took that long."""
    warm: list[float] = []
    while (len(warm) < 5 or sum(warm) < SHORTEST_SAMPLE) and sum(warm) < LONGEST_REPEATED and cold < LONGEST_REPEATED:
        if reset:
            connection.execute(reset)
        warm.append(seconds_of(connection, sql))
    return min(warm, default=None)


def annotate(timing: Timing, connection: psycopg.Connection[Any], sql: str, via: Iterable[str]) -> None:
    timing.functions = {*re.findall(r"(\w+)\(", sql), *via}
    peak = connection.execute(r"SELECT substring(pg_read_file('/proc/self/status') FROM 'VmHWM:\s*(\d+)')").fetchall()
    timing.peak_bytes = 1024 * int(peak[0][0])
