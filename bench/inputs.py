"""Loads each size's tables: public data where the data folder has a set for it, and generated data otherwise."""

import lzma
from pathlib import Path

from harness import Bench

ENTITIES = {"small": 1_500, "usual": 15_000, "large": 150_000, "million": 1_000_000}
DOCUMENTS = {"small": 600, "usual": 6_000, "large": 60_000, "million": 1_000_000}
PAIRS = {"small": 1_200, "usual": 12_000, "large": 120_000, "million": 5_000_000}
VECTORS = {"small": 10_000, "usual": 100_000, "large": 1_000_000, "million": 1_000_000}
GRAPHS = {"small": "graphs/attack", "usual": "graphs/fb15k237"}
REVIEWS = {"small": "reviews/cohen_adhd", "usual": "reviews/radjenovic_2013"}
RELATIONS = {"usual": "relations/redocred"}
GRAPH_TABLES = {
    "triples": "head text, relation text, tail text, split text",
    "documents": "doc_id text, entity text, body text",
    "entities": "entity text, label text",
}


def folder_of(bench: Bench, sets: dict[str, str]) -> Path | None:
    return bench.data / sets[bench.size] if bench.data and bench.size in sets else None


def load(bench: Bench, folder: Path, tables: dict[str, str]) -> None:
    with bench.connect() as connection:
        for table, columns in tables.items():
            connection.execute(f"CREATE TABLE {table} ({columns})")
            with connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                copy.write(lzma.decompress((folder / f"{table}.tsv.xz").read_bytes()))


def graph(bench: Bench) -> None:
    """Makes triples, tested, all_triples, documents and labels."""
    if folder := folder_of(bench, GRAPHS):
        load(bench, folder, GRAPH_TABLES)
        bench.run("DELETE FROM documents WHERE doc_id NOT LIKE '%#1.%'; ALTER TABLE entities RENAME TO labels")
    else:
        bench.run(f"CALL generate_graph({ENTITIES[bench.size]}); ALTER TABLE triples ADD split text DEFAULT 'train'")
    bench.run("""
        ALTER TABLE triples RENAME TO all_triples;
        CREATE VIEW triples AS SELECT head, relation, tail FROM all_triples WHERE split NOT IN ('valid', 'test');
        CREATE TABLE tested AS SELECT * FROM all_triples WHERE split = 'test';
        INSERT INTO tested SELECT * FROM all_triples WHERE hashtext(head || tail) % 15 = 0 AND NOT EXISTS (TABLE tested)
        LIMIT 20000""")
    bench.run("VACUUM ANALYZE")


def hold_out(bench: Bench) -> None:
    """Splits the graph into known_triples, known_documents and known_labels, and new_documents and new_triples."""
    bench.run("""
        CREATE TABLE new_documents AS
        SELECT doc_id, entity, label, body FROM documents JOIN labels USING (entity)
        ORDER BY md5(entity) LIMIT least(500, (SELECT count(*) / 10 FROM documents));
        ANALYZE new_documents;
        CREATE VIEW new_entities AS SELECT entity FROM new_documents;
        CREATE VIEW known_documents AS SELECT * FROM documents WHERE entity NOT IN (TABLE new_entities);
        CREATE VIEW known_labels AS SELECT * FROM labels WHERE entity NOT IN (TABLE new_entities);
        CREATE VIEW known_triples AS
        SELECT * FROM triples WHERE head NOT IN (TABLE new_entities) AND tail NOT IN (TABLE new_entities);
        CREATE TABLE new_triples AS
        SELECT * FROM triples WHERE (head IN (TABLE new_entities)) <> (tail IN (TABLE new_entities));
        CREATE INDEX ON new_triples (head);
        CREATE INDEX ON new_triples (tail);
        ANALYZE new_triples""")


def review(bench: Bench) -> None:
    """Makes documents, topics and qrels."""
    if folder := folder_of(bench, REVIEWS):
        tables = {
            "documents": "doc_id text, body text",
            "topics": "topic text, query text",
            "qrels": "topic text, doc_id text",
        }
        load(bench, folder, tables)
    else:
        bench.run(f"CALL generate_documents({DOCUMENTS[bench.size]})")
    bench.run("VACUUM ANALYZE")


def linked(bench: Bench) -> None:
    """Makes documents, mentions, truth, and relations with one row."""
    if folder := folder_of(bench, RELATIONS):
        tables = {
            "documents": "doc_id text, body text",
            "mentions": "doc_id text, start_char integer, end_char integer, entity text, entity_type text",
            "truth": "head text, relation text, tail text",
            "relations": "relation text, label text, head_type text, tail_type text, description text, aliases text",
        }
        load(bench, folder, tables)
        bench.run("DELETE FROM relations WHERE label <> 'place of birth'")
    else:
        bench.run(f"CALL generate_linked({PAIRS[bench.size]})")
    bench.run("VACUUM ANALYZE")
