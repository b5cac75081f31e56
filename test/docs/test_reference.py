"""The reference is complete, and describes nothing that is gone. test/regress/setup.sql checks COMMENT ON."""

import json
import re
from typing import Any

from support import ROOT, Database


def text_of(*patterns: str) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for pattern in patterns for path in sorted(ROOT.glob(pattern)))


REFERENCE = text_of("docs/*reference.md")
C_CODE = re.sub(r'"\s*\n\s*"', "", text_of("src/pg/*/*.c"))
# Not those that only serve the type, its operators, casts, indexes and aggregates.
FUNCTIONS = r"""
    SELECT proname AS name, coalesce(proargnames[:pronargs], '{}') AS arguments,
           coalesce(proargnames[pronargs + 1:], '{}') AS results
    FROM pg_proc WHERE pronamespace = 'kgpredict'::regnamespace AND proname NOT LIKE '\_%'
      AND oid NOT IN (SELECT refobjid FROM pg_depend WHERE refclassid = 'pg_proc'::regclass
                      AND (classid <> 'pg_proc'::regclass OR objid IN (SELECT aggfnoid FROM pg_aggregate)))"""
VIEWS = """
    SELECT table_name AS name, json_agg(column_name) AS columns
    FROM information_schema.views JOIN information_schema.columns USING (table_schema, table_name)
    WHERE table_schema IN ('kgp', 'kgpredict') GROUP BY table_name"""


def rows(database: Database, query: str) -> list[dict[str, Any]]:
    result: list[dict[str, Any]] = json.loads(database.run(f"SELECT json_agg(q) FROM ({query}) q"))
    return result


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def test_functions(sample: Database) -> None:
    """An entry is a table row: `name(argument, argument = default)`, and then its result's columns."""
    entries = {name: rest for name, *rest in re.findall(r"^\| `(\w+)\((.*?)\)` \|(.*)", REFERENCE, re.MULTILINE)}
    functions = rows(sample, FUNCTIONS)
    faults = [f"{name} is gone" for name in entries.keys() - {function["name"] for function in functions}]
    for function in functions:
        name = function["name"]
        if not function["arguments"] and f"`{name}`" in REFERENCE:
            continue
        if name not in entries:
            faults.append(f"{name} has no entry")
            continue
        signature, description = entries[name]
        if re.findall(r"(?:^|, )(\w+)", signature) != function["arguments"]:
            faults.append(f"{name} takes {function['arguments']}")
        faults += [f"{name} returns {column}" for column in set(function["results"]) - words(description)]
    assert not faults, "\n".join(faults)


def test_views(sample: Database) -> None:
    sample.run("SELECT kgpredict.create_workspace('kgp')")
    faults = []
    for view in rows(sample, VIEWS):
        entry = " ".join(re.findall(rf"^\| `(?:kgpredict\.)?{view['name']}` \|.*", REFERENCE, re.MULTILINE))
        faults += [f"{view['name']} has {column}" for column in view["columns"] if column not in words(entry)]
    assert not faults, "\n".join(faults)


def test_operators_settings_and_options(sample: Database) -> None:
    operators = sample.run("SELECT oprname FROM pg_operator WHERE oprnamespace = 'kgpredict'::regnamespace").split()
    settings = sample.run("LOAD 'kgpredict'; SELECT name FROM pg_settings WHERE name LIKE 'kgpredict.%'").split()
    options = re.findall(r'kgp_option_\w+\(\s*&?\w+,\s*"(\w+)"', C_CODE)
    assert operators and settings and options
    assert sorted({name for name in operators + settings + options if f"`{name}`" not in REFERENCE}) == []


def test_errors() -> None:
    """docs/errors.md has "…" for each part of a message that varies."""
    raised = [
        *re.findall(r'errmsg\(\s*"((?:[^"\\]|\\.)*)"', C_CODE),
        *re.findall(r'\{ERRCODE_\w+,\s*"(.*?)"', C_CODE),
        *re.findall(r"(?:MESSAGE\s*=\s*(?:format\()?|RAISE \w+ )'((?:[^']|'')*)'", text_of("sql/*[a-z].sql")),
    ]
    messages = {re.sub(r"(%I\.)?%([lz]*[sdugI])?", "…", text).replace('\\"', '"').replace("''", "'") for text in raised}
    listed = set(re.findall(r"^\| `(.*?)` \|", text_of("docs/errors.md"), re.MULTILINE))
    assert sorted(messages - listed - {"…"}) == [], "these have no entry"
    assert sorted(listed - messages) == [], "these are gone"
