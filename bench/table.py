"""Prints timings as one Markdown table, with the sizes of each case together."""

from harness import Timing

HEADINGS = ["Part", "What", "Size", "Cold", "Warm", "Rate", "Memory", "Peer", "Its time", "Ratio", "Gain", "× limit"]
LEFT_ALIGNED = {"Part", "What", "Size", "Peer"}


def figure(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.0f}" if number >= 99.95 else f"{number:.3g}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    units = [(1, "s"), (1e-3, "ms"), (1e-6, "µs")]
    scale, unit = next(((scale, unit) for scale, unit in units if seconds >= scale), (1e-9, "ns"))
    return f"{figure(seconds / scale)} {unit}"


def rate(timing: Timing) -> str:
    if not timing.work:
        return ""
    amount, unit = timing.work
    speed = amount / timing.seconds
    return f"{figure(speed / 1e6)} M {unit}/s" if speed >= 1e6 else f"{figure(speed)} {unit}/s"


def cells(timing: Timing) -> list[str]:
    peer, its_time = timing.peer or ("", None)
    return [
        timing.part,
        timing.what,
        timing.size,
        duration(timing.cold),
        duration(timing.warm),
        rate(timing),
        f"{figure(timing.peak_bytes / 2**20)} MB" if timing.peak_bytes else "",
        peer,
        duration(its_time),
        figure(its_time / timing.seconds) if its_time else "",
        figure(timing.gain) if timing.gain else "",
        figure(timing.seconds / timing.limit) if timing.limit else "",
    ]


def print_table(timings: list[Timing]) -> None:
    cases: dict[tuple[str, str], list[Timing]] = {}
    for timing in timings:
        cases.setdefault((timing.part, timing.what), []).append(timing)
    rows, last_part = [HEADINGS], ""
    for (part, _), sizes in cases.items():
        for number, timing in enumerate(sizes):
            row = cells(timing)
            rows.append(["" if part == last_part else part, "" if number else row[1], *row[2:]])
            last_part = part
    widths = [max(len(row[i]) for row in rows) for i in range(len(HEADINGS))]
    left = [heading in LEFT_ALIGNED for heading in HEADINGS]
    rows.insert(1, ["-" * width if left[i] else "-" * (width - 1) + ":" for i, width in enumerate(widths)])
    for row in rows:
        padded = (cell.ljust(widths[i]) if left[i] else cell.rjust(widths[i]) for i, cell in enumerate(row))
        print(f"| {' | '.join(padded)} |")
