"""The parts of the benchmark on reviews and on text."""

import inputs
import numpy as np
import peers
import review_peers
from harness import Bench, Timing

DROP = "SELECT drop_session('s', force => true)"
TEN_TIMES = "SELECT 's' AS session, n, 'reviewer ' || n AS reviewer FROM generate_series(1, 10) n"


def clear(bench: Bench) -> None:
    bench.run(DROP)
    bench.run("VACUUM")


def compare_with_recipe(bench: Bench, timing: Timing, name: str) -> None:
    rows = bench.run("SELECT coalesce(body, ''), doc_id::text IN (SELECT doc_id FROM qrels) FROM documents")
    texts = [body for body, _ in rows] + [bench.value("SELECT query FROM topics")]
    relevant, recipe = np.array([answer for _, answer in rows]), review_peers.RECIPES[name]
    seconds = peers.best_of(
        3 if name == "bmi" and bench.size != "large" else 1,
        lambda: review_peers.review(recipe, recipe.vectorizer().fit_transform(texts), relevant, 0),
    )
    timing.peer = "scikit-learn", seconds


def whole_reviews(bench: Bench) -> None:
    for what, name, options, batch in (
        ("BMI", "bmi", '{"strategy": "bmi"}', "NULL"),
        ("one item a round, against ASReview's recipe", "asreview", "{}", "1"),
    ):
        sql = f"SELECT play_topic('s', topic, {batch}) FROM topics, cal_start('s', 'documents', query, '{options}')"
        compare_with_recipe(bench, bench.job(f"a whole review to 95% recall, {what}, 1 thread", sql, DROP, 1), name)
        clear(bench)


def use_session(bench: Bench, truth: str) -> None:
    """What documents and pairs have in common. The session is new."""
    bench.calls("cal_next(session, 1, reviewer)", TEN_TIMES, "cal_next, at the start")
    bench.run("SELECT FROM kgp.cal_history, cal_next('s', 0, reviewer)")
    bench.job("cal_simulate, 100 judgements", f"BEGIN; SELECT cal_simulate('s', '{truth}', 100); ROLLBACK")
    bench.run(f"SELECT cal_simulate('s', '{truth}', 100)")
    bench.calls("cal_next(session, 10, reviewer)", TEN_TIMES, "cal_next, ten items, after 100 judgements")
    served = "SELECT DISTINCT ON (entry) item FROM kgp.cal_history WHERE action = 'serve' ORDER BY entry DESC LIMIT 20"
    bench.calls("cal_skip('s', item)", served)
    bench.calls("cal_judge('s', item, false)", served)
    bench.calls("cal_undo('s', item)", "SELECT item FROM kgp.cal_judgements WHERE NOT simulated")
    batch = f"SELECT array_agg(item) AS items, array_agg(false) AS answers FROM ({served}) s"
    batches = f"SELECT items, answers FROM ({TEN_TIMES}) t, ({batch}) b"
    bench.calls("cal_judge_many('s', items, answers)", batches, "cal_judge_many, twenty items")
    bench.calls("cal_add_keywords(session, ARRAY['keyword' || n])", TEN_TIMES)
    bench.calls("cal_remove_keywords(session, ARRAY['keyword' || n])", TEN_TIMES)
    for call in ("cal_status(session)", "cal_stopping_curve(session)", "cal_recall_at(session, 2, 100)"):
        bench.calls(call, TEN_TIMES)
    bench.calls("cal_report(session)", TEN_TIMES)


def documents(bench: Bench) -> None:
    """A review of documents."""
    inputs.review(bench)
    if bench.size != "million":
        whole_reviews(bench)
    count = bench.value("SELECT count(*) FROM documents")
    bench.job("cal_start", "SELECT FROM topics, cal_start('s', 'documents', query)", DROP).work = count, "documents"
    use_session(bench, "qrels")
    if bench.size != "million":
        added = (
            "SELECT $$SELECT 'new' || doc_id || '.' || $$ || n || ' AS doc_id, body FROM documents LIMIT 10' AS source"
        )
        bench.calls("cal_add_documents('s', source)", f"{added} FROM generate_series(1, 2) n", "cal_add_documents, ten")
    bench.job("drop_session", f"BEGIN; {DROP}; ROLLBACK")


def pairs(bench: Bench) -> None:
    """A review of entity pairs."""
    inputs.linked(bench)
    bench.run("""
        CREATE VIEW answers AS SELECT head, tail FROM truth JOIN relations USING (relation);
        SELECT train('half', 'SELECT * FROM truth WHERE hashtext(head || tail) > 0',
                     method => 'transe', options => '{"epochs": 1}')""")
    start = """SELECT FROM relations, trr_start('s', 'documents', 'mentions', relation,
               label || (string_to_array(aliases, '|'))[1:4], head_type, tail_type, model => {})"""
    if bench.size != "million":
        bench.job("trr_start, with a model", start.format("'half'"), DROP)
        bench.calls("cal_next(session, 1, reviewer)", TEN_TIMES, "cal_next, with a model")
        clear(bench)
    timing = bench.job("trr_start", start.format("NULL"), DROP)
    timing.work = bench.value("SELECT items FROM kgp.cal_sessions"), "pairs"
    use_session(bench, "answers")
    bench.calls("cal_add_pair(session, 'head ' || n, 'tail')", TEN_TIMES)


def text(bench: Bench) -> None:
    """Tokenising, linking and reading files."""
    inputs.review(bench)
    size = bench.value("SELECT sum(octet_length(body)) FROM documents")
    # Without features, a connection's first round reads the texts, tokenises and stems, and does little else.
    options = '{"without": ["words", "bigrams", "prefixes", "opening"]}'
    bench.run(f"SELECT cal_start('s', 'documents', 'a', '{options}')")
    sql, forget = "SELECT cal_next('s', 1, random()::text)", "UPDATE kgp.review_store SET corpus = gen_random_uuid()"
    timing = bench.job("reading, tokenising and stemming, 1 thread", sql, forget, 1)
    timing.work, timing.limit = (size, "bytes"), size / bench.hardware.bytes
    bench.peer_job(timing, "to_tsvector", "SELECT count(to_tsvector('english', body)) FROM documents")
    bench.run(r"""CREATE TABLE labels AS SELECT DISTINCT ON (label) doc_id AS entity, label
                  FROM documents, substring(body FROM 20 FOR 100) part, substring(part FROM ' (\w+ \w+) ') label
                  WHERE label IS NOT NULL""")
    bench.job("link_mentions", "SELECT count(*) FROM link_mentions('documents', 'labels')").work = size, "bytes"
    bench.calls("mask_label(body, label)", "SELECT body, label FROM documents JOIN labels ON entity = doc_id")
    bench.run("""CREATE TABLE file (content text); ALTER TABLE file ALTER content SET STORAGE external;
                 INSERT INTO file SELECT E'doc_id,body\\n' || string_agg(line, E'\\n')
                 FROM documents, format('%s,"%s"', doc_id, replace(body, '"', '""')) line""")
    sql = "SELECT FROM file, import_csv('imported', content)"
    bench.job("import_csv", sql, "DROP TABLE imported").work = size, "bytes"
