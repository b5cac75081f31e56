#!/usr/bin/env python3
"""Reviews a session from the keyboard:  examples/review_terminal.py SESSION

It needs psycopg 3, and connects as psql does, by the PG* variables or --dsn. All state is in the database, so several
people can run it at once, and quitting loses nothing.
"""

import argparse
import getpass
import re
import shutil
import sys
import termios
import textwrap
import tty
from typing import Any

import psycopg
from psycopg import sql
from psycopg.rows import namedtuple_row

CLEAR, BOLD, PLAIN = "\033[H\033[2J", "\033[1m", "\033[0m"
HEAD, TAIL = "\033[1;36m", "\033[1;33m"
KEYS = "[y]es  [n]o  [s]kip  [u]ndo  [q]uit"


def printable(text: str) -> str:
    """A document must not be able to send commands to the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def marked(passage: str) -> str:
    """The brackets stay, for terminals and eyes that do not tell the colours apart."""
    width = min(shutil.get_terminal_size().columns, 100)
    text = "\n".join(textwrap.fill(line, width) for line in printable(passage).splitlines())
    text = re.sub(r"\[\[.*?\]\]", HEAD + r"\g<0>" + PLAIN, text, flags=re.DOTALL)
    return re.sub(r"\{\{.*?\}\}", TAIL + r"\g<0>" + PLAIN, text, flags=re.DOTALL)


def question(connection: psycopg.Connection[Any], session: str) -> str:
    """The session's relation or query."""
    workspace, name = session.split(".", 1) if "." in session else ("kgp", session)
    query = "SELECT coalesce(relation, query) FROM {}.cal_sessions WHERE session = %s"
    row = connection.execute(sql.SQL(query).format(sql.Identifier(workspace.lower())), (name,)).fetchone()
    return textwrap.shorten(printable(row[0] if row else session), 200)


def show(asked: str, item: Any, status: Any, message: str) -> None:
    print(CLEAR, end="")
    if item is None:
        print("Nothing is left to review.")
    elif item.head is None:
        print(f"Is {printable(item.item)} about {BOLD}{asked}{PLAIN}?")
    else:
        head, tail = printable(item.head_label or item.head), printable(item.tail_label or item.tail)
        print(f"{HEAD}{head}{PLAIN} {BOLD}{asked}{PLAIN} {TAIL}{tail}{PLAIN}?")
    for passage in item.passages if item else []:
        print(f"\n{marked(passage or '')}")
    print(f"\n{status.judged} of {status.items} judged, {status.relevant} relevant, {status.skipped} skipped")
    print(f"{BOLD if status.can_stop else ''}{status.advice}{PLAIN}\n{printable(message)}\n{KEYS}", flush=True)


def review(connection: psycopg.Connection[Any], session: str, reviewer: str, target: float) -> None:
    def call(function: str, *arguments: object) -> Any:
        marks = ", ".join(["%s"] * (1 + len(arguments)))
        return connection.execute(f"SELECT * FROM kgpredict.{function}({marks})", (session, *arguments)).fetchone()

    call("cal_status", target)  # fails in plain words if there is no such session
    asked, message = question(connection, session), ""
    try:
        while True:
            item = call("cal_next", 1, reviewer)
            show(asked, item, call("cal_status", target), message)
            key, message = sys.stdin.read(1).lower(), ""
            if key in ("q", "\x04", ""):
                break
            if key == "u":
                try:
                    message = f"Took back {call('cal_undo', None, reviewer)[0]}."
                except psycopg.errors.NoDataFound:
                    message = "There is nothing to take back."
            elif key in ("y", "n") and item:
                call("cal_judge", item.item, key == "y", reviewer)
            elif key == "s" and item:
                call("cal_skip", item.item, reviewer)
    except KeyboardInterrupt:
        print()
    call("cal_next", 0, reviewer)  # gives the open item back to the others


def main() -> None:
    parser = argparse.ArgumentParser(description="Reviews a kgpredict session from the keyboard.")
    parser.add_argument("session")
    parser.add_argument("--reviewer", default=getpass.getuser(), help="the name on your judgements")
    parser.add_argument("--target", type=float, default=0.95, help="the recall at which to stop")
    parser.add_argument("--dsn", default="", help="a connection string or URI")
    arguments = parser.parse_args()
    if not sys.stdin.isatty():
        sys.exit("This needs a terminal.")

    settings = termios.tcgetattr(sys.stdin)
    try:
        tty.setcbreak(sys.stdin)
        # Writers to a session take turns, so no transaction may stay open while someone reads.
        with psycopg.connect(arguments.dsn, autocommit=True, row_factory=namedtuple_row) as connection:
            review(connection, arguments.session, arguments.reviewer, arguments.target)
    except psycopg.Error as error:
        sys.exit(str(error))
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, settings)


if __name__ == "__main__":
    main()
