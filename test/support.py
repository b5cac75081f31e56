"""What the Python suites share. They run against the server that the PG* variables name."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIMEOUT = 600


@dataclass
class Database:
    name: str

    def psql(self, script: str, *options: str) -> subprocess.CompletedProcess[str]:
        """Runs the script from the top of the repository. Results and messages come in one stream, in order."""
        return subprocess.run(
            ["psql", "-Xq", "-d", self.name, *options],
            input=script,
            cwd=ROOT,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT,
        )

    def run(self, script: str) -> str:
        """Returns the bare values. The script must succeed."""
        result = self.psql(script, "-At", "-v", "ON_ERROR_STOP=1")
        assert result.returncode == 0, result.stdout
        return result.stdout.strip()
