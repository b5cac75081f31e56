"""Runs every SQL example of the manual, and follows every link.

A page's sql blocks run in order in one psql session, on the sample archive. A text block straight after one is its
output. A block without one must give no error or warning. A pgsql block is for what cannot run here, and is left out.
"""

import re
from operator import attrgetter
from pathlib import Path

import pytest
from support import ROOT, Database

README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))
EXAMPLE = re.compile(r"^```sql\n(?P<sql>(?:.*\n)*?)```\n(?:\n*```text\n(?P<output>(?:.*\n)*?)```\n)?", re.MULTILINE)
STEM = attrgetter("stem")
MARK = "END OF EXAMPLE"


def essence(output: str) -> list[str]:
    """The words of psql's output, less its layout and the fractions that vary between processors."""
    output = re.sub(r"^([-+]+|-\[ RECORD.*|\(\d+ rows?\)|CONTEXT:.*)$", "", output, flags=re.MULTILINE)
    output = re.sub(r"\b\d+\.\d+(e-\d+)?", "#", output)
    return output.split()


def run_examples(page: Path, database: Database, prelude: str) -> None:
    examples = list(EXAMPLE.finditer(page.read_text(encoding="utf-8")))
    script = prelude + "".join(f"{example['sql']}\\echo {MARK}\n" for example in examples)
    *outputs, rest = database.psql(script).stdout.split(MARK + "\n")
    assert len(outputs) == len(examples) and not rest, f"psql stopped early, or a statement has no end:\n{rest}"
    for example, output in zip(examples, outputs, strict=True):
        context = f"{example['sql']}\n{output}"
        if example["output"] is None:
            assert not re.search(r"\b(ERROR|WARNING|FATAL|error):|^invalid command", output, re.MULTILINE), context
        else:
            assert essence(output) == essence(example["output"]), context


@pytest.mark.parametrize("page", PAGES, ids=STEM)
def test_examples(page: Path, sample: Database) -> None:
    run_examples(page, sample, "SET search_path = public, kgpredict;\n")


def test_readme_needs_nothing_but_itself(empty: Database) -> None:
    run_examples(README, empty, "")


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```$", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [README, ROOT / "CHANGELOG.md", *PAGES], ids=STEM)
def test_links(page: Path) -> None:
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
