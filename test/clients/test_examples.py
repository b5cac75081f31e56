"""The programs in examples/ that the manual's own examples do not run."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pexpect
from support import ROOT, TIMEOUT, Database


def test_a_users_regression_suite(tmp_path: Path) -> None:
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    command = ["make", "-s", "installcheck", "CONTRIB_TESTDB=example_regression"]
    result = subprocess.run(command, cwd=tmp_path / "regress", timeout=TIMEOUT)
    assert result.returncode == 0, "".join(path.read_text() for path in tmp_path.glob("regress/regression.diffs"))


class Terminal:
    def __init__(self, database: Database, session: str) -> None:
        arguments = [str(ROOT / "examples/review_terminal.py"), session, "--reviewer", "ann"]
        environment = {**os.environ, "PGDATABASE": database.name}
        self.process = pexpect.spawn(
            sys.executable,
            arguments,
            env=environment,
            encoding="utf-8",
            timeout=TIMEOUT,
            # Tests that run as a shell's background job would pass on an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def press(self, key: str = "") -> str:
        """Returns the next screen, without the program's own colours."""
        self.process.send(key)
        self.process.expect_exact("[q]uit")
        return re.sub(r"\033\[(H|2J|[\d;]+m)|\r", "", self.process.before).strip()

    def finish(self, key: str = "") -> tuple[int, str]:
        self.process.send(key)
        output = self.process.read()
        self.process.close()
        return self.process.exitstatus, output


def test_reviewing_pairs(sample: Database) -> None:
    sample.run("""SELECT FROM kgpredict.trr_start('team.shot', 'documents',
        $$SELECT * FROM kgpredict.link_mentions('documents', 'labels')$$, 'shot in', '{shot}', 'film', 'town')""")
    terminal = Terminal(sample, "team.shot")
    first = terminal.press()
    assert re.match(r"(.+) shot in (.+)\?\n\n\[\[\1\]\].*\{\{\2\}\}", re.sub(r"(?<=[^\n?])\n(?!\n)", " ", first)), first
    assert "0 of 527 judged" in first and "Go on" in first
    assert "nothing to take back" in terminal.press("u")
    assert "1 of 527 judged, 1 relevant" in terminal.press("y")
    again = terminal.press("u")
    assert again.startswith(first.split("0 of 527")[0]) and "Took back" in again
    for key in "Yxn":
        terminal.press(key)
    assert "2 of 527 judged, 1 relevant, 1 skipped" in terminal.press("s")
    assert terminal.finish("q")[0] == 0
    verdicts = "SELECT reviewer, verdict FROM team.cal_judgements ORDER BY judged_at"
    assert sample.run(verdicts).split() == ["ann|relevant", "ann|irrelevant", "ann|skipped"]
    assert sample.run("SELECT waiting FROM kgpredict.cal_status('team.shot')") == "0"


def test_reviewing_documents_to_the_end(sample: Database) -> None:
    sample.run(r"""SELECT FROM kgpredict.cal_start('two', $$
        SELECT * FROM (VALUES (1, E'a ship \033]0;title\007 at sea'), (2, NULL)) d (doc_id, body)$$, 'ship')""")
    terminal = Terminal(sample, "two")
    first = terminal.press()
    assert first.startswith("Is 1 about ship?") and "\033" not in first
    terminal.press("y")
    last = terminal.press("n")
    assert last.startswith("Nothing is left") and "You can stop" in last
    assert terminal.finish("\x03")[0] == 0


def test_reviewing_a_missing_session(sample: Database) -> None:
    status, output = Terminal(sample, "nothing").finish()
    assert status == 1 and output.startswith('session "kgp.nothing" does not exist')
