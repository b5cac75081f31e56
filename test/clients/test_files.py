"""Files as people have them, loaded in each way of docs/loading.md."""

import csv
import io
from pathlib import Path

import pytest
from support import Database

HEADER = ["head", "relation", "tail"]
ROWS = [
    ["amélie", "set in", "Paris, France"],
    ["007", "called", 'the "spy"; Bond'],
    ["NA", "set in", "NULL"],
    ["007", "set in", "two\nlines"],
]
MODEL = """
SELECT FROM kgpredict.train('m', 'file', options => '{"epochs": 2, "dim": 4}');
SELECT entity, embedding FROM kgp.entity_embeddings UNION ALL SELECT relation, embedding FROM kgp.relation_embeddings
ORDER BY 1;
"""


def written(rows: list[list[str]], delimiter: str = ",", end: str = "\n", quoting: int = csv.QUOTE_MINIMAL) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end, quoting=quoting).writerows(rows)
    return text.getvalue()


CLEAN = written([HEADER, *ROWS])
# Each file, and what \copy says of it if it does not give the clean file's model.
FORMS = {
    "crlf": (written([HEADER, *ROWS], end="\r\n"), None),
    "no last line end": (CLEAN.rstrip(), None),
    "all quoted, with an empty row": (written([HEADER, *ROWS, ["", "", ""]], quoting=csv.QUOTE_ALL), None),
    "row of commas": (CLEAN + ",,\n", None),
    "tabs": (written([HEADER, *ROWS], "\t"), "wrong number of fields in header line"),
    "semicolons": (written([HEADER, *ROWS], ";"), "wrong number of fields in header line"),
    "index column": (written([["", *HEADER], *(["0", *row] for row in ROWS)]), "wrong number of fields in header line"),
    "capitals": (written([["HEAD", "Relation", "Tail"], *ROWS]), "column name mismatch"),
    "rdf names": (written([["Subject", "Predicate", "Object"], *ROWS]), "column name mismatch"),
    "other order": (written([row[::-1] for row in [HEADER, *ROWS]]), "column name mismatch"),
    "bom": ("\ufeff" + CLEAN, "column name mismatch"),
    "spaces": (CLEAN.replace(",", ", ", 4), "column name mismatch"),
    "blank lines": (written([HEADER, [], *ROWS, []]), "missing data for column"),
    "mixed line ends": (CLEAN.replace("\n", "\r\n", 2), "unquoted newline"),
    "excel": ("\ufeff" + written([["Head", "Relation", "Tail"], *ROWS, ["", "", ""]], ";", "\r\n"), "wrong number"),
}
MIXED_LINE_ENDS = {"mixed line ends", "crlf", "excel"}  # the last two have an LF inside a value


def model_of(database: Database, loading: str) -> str:
    return database.psql(f"BEGIN;\n{loading}\n{MODEL}", "-At", "-v", "ON_ERROR_STOP=1").stdout


def by_import(path: Path) -> str:
    return f"\\set file `cat '{path}'`\nSELECT FROM kgpredict.import_csv('file', :'file');"


def by_copy(path: Path, options: str = "FORMAT csv, HEADER match") -> str:
    return f"CREATE TABLE file (head text, relation text, tail text);\n\\copy file FROM '{path}' ({options})"


def by_lines(path: Path) -> str:
    return rf"""
        CREATE TABLE lines (number serial, line text);
        \copy lines (line) FROM '{path}' (FORMAT csv, DELIMITER E'\x01', QUOTE E'\x02')
        SELECT kgpredict.import_csv('file', string_agg(concat(line), E'\n' ORDER BY number)) FROM lines \g /dev/null"""


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "triples.csv"


@pytest.fixture
def clean_model(sample: Database, path: Path) -> str:
    path.write_bytes(CLEAN.encode())
    model = model_of(sample, by_copy(path))
    assert 'the "spy"; Bond|[' in model
    return model


def test_each_form_gives_the_same_model_or_a_refusal(sample: Database, path: Path, clean_model: str) -> None:
    for form, (text, refusal) in FORMS.items():
        path.write_bytes(text.encode())
        assert model_of(sample, by_import(path)) == clean_model, form
        lines = model_of(sample, by_lines(path))
        assert "ERROR:  unquoted" in lines if form in MIXED_LINE_ENDS else lines == clean_model, form
        copied = model_of(sample, by_copy(path))
        assert f"ERROR:  {refusal}" in copied if refusal else copied == clean_model, form


def test_the_cures_for_copy(sample: Database, path: Path, clean_model: str) -> None:
    cures = {"tabs": "HEADER match, DELIMITER E'\\t'", "semicolons": "HEADER match, DELIMITER ';'"}
    for form, options in (cures | dict.fromkeys(["capitals", "rdf names", "bom"], "HEADER")).items():
        path.write_bytes(FORMS[form][0].encode())
        assert model_of(sample, by_copy(path, f"FORMAT csv, {options}")) == clean_model, form


def test_copy_without_its_header_option(sample: Database, path: Path, clean_model: str) -> None:
    path.write_bytes(FORMS["bom"][0].encode())
    output = model_of(sample, by_copy(path, "FORMAT csv"))
    assert "holds its column names, and is left out" in output and output.endswith(clean_model)
    path.write_bytes(("\ufeff" + written(ROWS)).encode())
    assert '"\\uFEFFamélie"' in model_of(sample, by_copy(path, "FORMAT csv"))


def test_another_encoding(sample: Database, path: Path, clean_model: str) -> None:
    path.write_bytes(CLEAN.encode("cp1252"))
    assert "invalid multibyte character" in model_of(sample, by_import(path))
    assert model_of(sample, f"\\encoding WIN1252\n{by_import(path)}\n\\encoding UTF8") == clean_model
    path.write_bytes(CLEAN.encode("utf-16"))
    assert "invalid multibyte character" in model_of(sample, by_import(path))
