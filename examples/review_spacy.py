"""Parses documents with spaCy, for trr_start.

Reads CSV rows of doc_id and body from standard input, and writes mentions.csv and tokens.csv into a folder.
examples/review_spacy.sql shows the whole way. Needs spaCy and a model: conda-forge has spacy and
spacy-model-en_core_web_sm.
"""

import argparse
import csv
import sys
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc


def mention_rows(doc_id: str, doc: Doc) -> Iterator[tuple[object, ...]]:
    """A name stands for its entity here. An entity linker would give keys that join its spellings."""
    for name in doc.ents:
        yield doc_id, name.start_char, name.end_char, name.text, name.label_


def token_rows(doc_id: str, doc: Doc) -> Iterator[tuple[object, ...]]:
    for token in doc:
        if not token.is_space:
            yield doc_id, token.idx, token.idx + len(token), token.lemma_, token.pos_, token.dep_, token.head.idx


def main() -> None:
    parser = argparse.ArgumentParser(description="Parses the CSV documents on standard input.")
    parser.add_argument("folder", type=Path, help="where to write mentions.csv and tokens.csv")
    parser.add_argument("--model", default="en_core_web_sm")
    arguments = parser.parse_args()

    csv.field_size_limit(sys.maxsize)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    # newline="" keeps a carriage return in the text, and with it the offsets.
    with (
        open(sys.stdin.fileno(), encoding="utf-8", newline="") as documents,
        open(arguments.folder / "mentions.csv", "w", encoding="utf-8", newline="") as mentions,
        open(arguments.folder / "tokens.csv", "w", encoding="utf-8", newline="") as tokens,
    ):
        texts = ((body, doc_id) for doc_id, body in csv.reader(documents))
        for doc, doc_id in spacy.load(arguments.model).pipe(texts, as_tuples=True):
            csv.writer(mentions).writerows(mention_rows(doc_id, doc))
            csv.writer(tokens).writerows(token_rows(doc_id, doc))


if __name__ == "__main__":
    main()
