"""The parts of the benchmark that use models."""

import inputs
import peers
from harness import Bench
from training import on_threads, train


def links(bench: Bench) -> None:
    """Losses and ranks, under the two methods that read no text."""
    inputs.graph(bench)
    queries = 2 * bench.value("SELECT count(*) FROM tested")
    for method in ("transe", "complex"):
        model = train(bench, method, method, f"'triples', method => '{method}'")
        row_flops = 2 * model.entities * model.dimensions
        vectors = f"""SELECT embedding, (SELECT min(relation) FROM tested) AS relation
                      FROM kgp.entity_embeddings WHERE model = '{method}' LIMIT 2000"""

        bench.calls(
            f"triple_loss('{method}', head, relation, tail)", "TABLE triples LIMIT 200000", f"triple_loss, {method}"
        )
        bench.calls(f"entity_embedding('{method}', head)", "TABLE triples LIMIT 200000", f"entity_embedding, {method}")
        timing = bench.calls(f"loss_row('{method}', embedding, relation)", vectors, f"loss_row, {method}, 1 thread", 1)
        timing.work, timing.limit = (model.entities, "rows"), 2 * row_flops / bench.hardware.bytes
        timing = bench.calls(f"loss_stats('{method}', embedding)", vectors, f"loss_stats, {method}, 1 thread", 1)
        timing.peer = "numpy", peers.row_statistics(model.entities, 2 * model.relations, model.dimensions)
        timing.limit = 2 * model.relations * row_flops / bench.hardware.flops
        what = f"rank_triples, top 10 of the matrix, {method}, 1 thread"
        timing = bench.calls(f"rank_triples('{method}', embedding)", vectors, what, 1)
        timing.peer = "numpy", peers.top_ten(model.entities, 2 * model.relations, model.dimensions)
        timing.limit = 2 * model.relations * row_flops / bench.hardware.flops
        alone = 0.0
        for threads in (1, 2):
            sql = f"SELECT FROM evaluate_links('{method}', 'tested', 'all_triples')"
            timing = bench.job(f"evaluate_links, {method}, {on_threads(threads)}", sql, threads=threads)
            timing.work, timing.limit = (queries, "queries"), queries * row_flops / bench.hardware.flops / threads
            if threads == 1:
                timing.peer = "numpy", queries * peers.rank_query(model.entities, model.dimensions)
                alone = timing.seconds
            else:
                timing.gain = alone / timing.seconds
        bench.cancel(
            f"train, {method}", f"SELECT train('stopped', 'triples', method => '{method}')", model.timing.seconds
        )


FACTS_OF_NEW = """
    SELECT *, md5(entity) AS session,
           format('SELECT * FROM new_triples WHERE %1$L IN (head, tail)', entity) AS own_triples,
           format('SELECT * FROM new_documents WHERE entity = %L', entity) AS own_documents,
           format($$SELECT 'out' direction, relation, tail other FROM new_triples WHERE head = %L$$, entity) AS facts
    FROM new_documents WHERE entity IN (SELECT head FROM new_triples)"""


def feedback(bench: Bench, model: str) -> None:
    bench.calls(
        f"feedback_start(session, '{model}', entity, body)", f"{FACTS_OF_NEW} LIMIT 40", f"feedback_start, {model}"
    )
    sessions = f"SELECT * FROM ({FACTS_OF_NEW}) n WHERE session IN (SELECT session FROM kgp.feedback_sessions)"
    bench.calls("feedback_next(session)", sessions, f"feedback_next, {model}")
    offers = f"SELECT session, relation, direction FROM ({sessions} LIMIT 20) s, feedback_next(session) WHERE rank = 1"
    bench.calls("feedback_choose(session, relation, direction)", offers, f"feedback_choose, {model}")
    bench.run("SELECT drop_session(session, force => true) FROM kgp.feedback_sessions")
    bench.run(f"SELECT feedback_start(session, '{model}', entity, body) FROM ({FACTS_OF_NEW} LIMIT 20) n")
    bench.calls("feedback_simulate(session, own_triples)", sessions, f"feedback_simulate, {model}")
    bench.run("SELECT drop_session(session, force => true) FROM kgp.feedback_sessions")


def train_novelty(bench: Bench, model: str) -> None:
    examples = """SELECT body, true AS is_novel FROM new_documents UNION ALL
                  (SELECT left(body, 200), false FROM known_documents LIMIT (SELECT count(*) FROM new_documents))"""
    bench.job(f"train_novelty, {model}", f"SELECT FROM train_novelty('{model}', $${examples}$$)")


def joint(bench: Bench) -> None:
    """The paper's pipeline."""
    inputs.graph(bench)
    inputs.hold_out(bench)
    for method in ("kade", "starspace"):
        train(bench, method, method, f"'known_triples', 'known_documents', 'known_labels', '{method}'")
        for function in ("embed", "similar_entities", "novelty_features", "predict_triples"):
            bench.calls(f"{function}('{method}', body)", "TABLE new_documents", f"{function}, {method}")
        bench.calls(f"embed_facts('{method}', facts)", FACTS_OF_NEW, f"embed_facts, {method}")
    bench.calls("relation_confidence('kade', relation)", "TABLE known_triples LIMIT 1000")
    bench.job("train_relations", "SELECT FROM train_relations('kade', 'new_documents', 'new_triples')")
    train_novelty(bench, "kade")
    feedback(bench, "kade")


def prediction(bench: Bench) -> None:
    """The default method, from training to updates."""
    inputs.graph(bench)
    inputs.hold_out(bench)
    sources = "'known_triples', 'known_documents', 'known_labels'"
    alone = train(bench, "auto, 1 thread", "alone", sources, 1).timing if bench.size in ("small", "usual") else None
    model = train(bench, "auto, 2 threads", "auto", sources, 2)
    model.timing.gain = alone.seconds / model.timing.seconds if alone else None
    bench.cancel("train, auto", f"SELECT train('stopped', {sources})", min(model.timing.seconds, 30))
    texts = bench.value("SELECT count(*) FROM new_documents")
    bench.calls("predict_triples('auto', body, label => label)", "TABLE new_documents")
    bench.calls("classify_novelty('auto', body, label)", "TABLE new_documents")
    bench.calls("similar_entities('auto', body)", "TABLE new_documents")
    bench.calls("complete_entity('auto', entity)", "TABLE known_documents LIMIT 500")
    bench.calls("triple_loss('auto', head, relation, tail)", "TABLE known_triples LIMIT 200000")
    sql = "SELECT FROM evaluate_entities('auto', 'new_documents', 'new_triples')"
    bench.job("evaluate_entities", sql).work = texts, "documents"
    sql = """SELECT FROM propose('auto', 'new_documents', '{"novelty_threshold": 0}')"""
    reset = "DELETE FROM kgp.proposal_store; DELETE FROM kgp.verdict_store"
    bench.job("propose, with every document taken as new", sql, reset).work = texts, "documents"
    bench.calls("judge_triple('auto', head, relation, tail, true)", "TABLE kgp.proposed_triples LIMIT 500")
    feedback(bench, "auto")
    train_novelty(bench, "auto")
    bench.job("model_report", "SELECT length(model_report('auto'))")

    bench.job("copy_model", "SELECT copy_model('auto', 'copy')", "SELECT drop_model('copy', force => true)")
    bench.calls("update_model('copy', own_triples, own_documents)", FACTS_OF_NEW, "update_model, one entity")
    reset = "SELECT copy_model('auto', 'copy', replace => true)"
    bench.run(reset)
    sql = "SELECT FROM update_model('copy', 'new_triples', 'new_documents')"
    bench.job("update_model, all held-out entities", sql, reset).work = texts, "entities"
    bench.job("drop_model", "SELECT drop_model('copy', force => true)", reset)
