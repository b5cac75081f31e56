"""A refresh may not make tables, and from PostgreSQL 17 it runs with only pg_catalog on the search_path."""

from support import Database


def test_refresh_follows_the_documents_and_the_model(trained: Database) -> None:
    genres = "SELECT other FROM guesses WHERE doc_id = 'sunrise' AND relation = 'genre'"
    trained.run("""
        SET search_path = public, kgpredict;
        CREATE MATERIALIZED VIEW guesses AS
        SELECT doc_id, p.direction, p.relation, p.other, p.probability, n.is_novel
        FROM inbox i, predict_triples('films', body, label => i.label, min_probability => 0.5) p,
             classify_novelty('films', body) n;
        CREATE UNIQUE INDEX ON guesses (doc_id, direction, relation, other);
        INSERT INTO inbox VALUES ('sunrise', 'Sunrise', 'Sunrise is a western by Rosa Quilan about a sheriff.')""")
    assert trained.run(genres) == ""
    assert trained.run(f"REFRESH MATERIALIZED VIEW guesses; {genres}") == "western"

    trained.run("""
        UPDATE triples SET tail = 'oater' WHERE tail = 'western';
        SELECT FROM kgpredict.train('films', 'triples', 'documents', replace => true)""")
    assert trained.run(f"REFRESH MATERIALIZED VIEW CONCURRENTLY guesses; {genres}") == "oater"


def test_sources_with_their_schema(sample: Database) -> None:
    count = sample.run("""
        CREATE MATERIALIZED VIEW mentions AS
        SELECT * FROM kgpredict.link_mentions('public.inbox', 'public.labels') WITH NO DATA;
        REFRESH MATERIALIZED VIEW mentions;
        SELECT count(DISTINCT doc_id) FROM mentions""")
    assert count == "20"
