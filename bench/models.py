"""The parts of the benchmark that train and use models."""

from dataclasses import dataclass

import inputs
import peers
from harness import Bench, Timing


@dataclass
class Trained:
    timing: Timing
    entities: int
    relations: int
    dimensions: int


def train(bench: Bench, what: str, name: str, arguments: str, threads: int | None = None) -> Trained:
    sql = f"SELECT FROM train('{name}', {arguments})"
    timing = bench.job(f"train, {what}", sql, f"SELECT drop_model('{name}')", threads)
    return Trained(timing, *bench.run(f"SELECT entities, relations, dim FROM kgp.models WHERE model = '{name}'")[0])


def epochs(bench: Bench, name: str, phase: str) -> tuple[float, float]:
    """The examples and the seconds."""
    where = f"model = '{name}' AND phase = '{phase}'"
    examples, seconds = bench.run(f"SELECT sum(examples), sum(seconds) FROM kgp.training_history WHERE {where}")[0]
    return float(examples), seconds


def record_epochs(bench: Bench, what: str, name: str, phase: str, unit: str) -> tuple[Timing, float]:
    examples, seconds = epochs(bench, name, phase)
    timing = bench.record(f"{what}, epochs alone", None, seconds)
    timing.work = examples, unit
    return timing, examples


def on_threads(threads: int) -> str:
    return "1 thread" if threads == 1 else f"{threads} threads"


def training(bench: Bench) -> None:
    """The rates of the graph methods, on one thread and on two."""
    inputs.graph(bench)
    for threads in (1, 2):
        options = """'{"loss": "margin", "norm": "l1", "negatives": 1, "epochs": 100}'"""
        name, what = f"margin {threads}", f"TransE, margin loss, 100 epochs, {on_threads(threads)}"
        model = train(bench, what, name, f"'triples', method => 'transe', options => {options}", threads)
        triples = epochs(bench, name, "graph")[0]
        model.timing.work = triples, "triples"
        # A triple and its negative take four vectors, and about ten operations for each dimension.
        model.timing.limit = triples * 10 * model.dimensions / bench.hardware.flops / threads
        if threads == 1:
            model.timing.peer = (
                "PyTorch",
                triples * peers.transe_triple(model.entities, model.relations, model.dimensions),
            )

        name, what = f"complex {threads}", f"ComplEx, 3 epochs, {on_threads(threads)}"
        options = """'{"epochs": 3, "negatives": 256}'"""
        model = train(bench, what, name, f"'triples', method => 'complex', options => {options}", threads)
        examples = epochs(bench, name, "graph")[0]
        model.timing.work = examples, "examples"
        if threads == 1:
            each = peers.complex_example(model.entities, model.relations, model.dimensions, 256)
            model.timing.peer = "PyTorch", examples * each

        name, what = f"starspace {threads}", f"StarSpace, margin loss, 50 negatives, 3 epochs, {on_threads(threads)}"
        options = """'{"loss": "margin", "negatives": 50, "epochs": 3}'"""
        model = train(bench, what, name, f"'triples', 'documents', NULL, 'starspace', {options}", threads)
        record_epochs(bench, what, name, "graph", "examples")


def paragraphs(bench: Bench) -> None:
    """Paragraph vectors on abstracts. The graph has one triple, so that the work is all text."""
    inputs.review(bench)
    # gensim gets the stems without stop words, ready made, so that both train on the same words.
    stems = bench.run(r"""SELECT coalesce((SELECT string_agg(stem[1], ' ')
        FROM regexp_split_to_table(body, '\W+') word, ts_lexize('english_stem', word) stem), '') FROM documents""")
    sources = (
        "$$SELECT '1' head, 'r' relation, '2' tail$$, 'SELECT doc_id AS entity, body FROM documents', NULL, 'kade'"
    )
    for kind in ("dbow", "dm"):
        for threads in (1, 2):
            name, options = f"{kind} {threads}", f"""'{{"text_model": "{kind}", "epochs": 5, "min_count": 2}}'"""
            with bench.connect(threads) as connection:
                dimensions = connection.execute(f"SELECT dim FROM train('{name}', {sources}, {options})").fetchall()[0][
                    0
                ]
            timing, words = record_epochs(bench, f"PV-{kind.upper()}, {on_threads(threads)}", name, "text", "words")
            # A word and its five negatives each take a dot product and two updates.
            timing.limit = words * 6 * 6 * dimensions / bench.hardware.flops / threads
            if threads > 1:
                continue
            per_word, per_text = peers.paragraph_vectors([row[0] for row in stems], dimensions, kind == "dm")
            timing.peer = "gensim", words * per_word
            timing = bench.calls(
                f"embed('{name}', body)", "TABLE documents", f"embed, PV-{kind.upper()}, ten passes", 1
            )
            timing.work, timing.peer = (1, "documents"), ("gensim", per_text)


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
        timing.limit = 2 * model.relations * row_flops / bench.hardware.flops
        what = f"rank_triples, top 10 of the matrix, {method}, 1 thread"
        timing = bench.calls(f"rank_triples('{method}', embedding)", vectors, what, 1)
        timing.peer = "numpy", peers.top_ten(model.entities, 2 * model.relations, model.dimensions)
        timing.limit = 2 * model.relations * row_flops / bench.hardware.flops
        for threads in (1, 2):
            sql = f"SELECT FROM evaluate_links('{method}', 'tested', 'all_triples')"
            timing = bench.job(f"evaluate_links, {method}, {on_threads(threads)}", sql, threads=threads)
            timing.work, timing.limit = (queries, "queries"), queries * row_flops / bench.hardware.flops / threads
            if threads == 1:
                timing.peer = "numpy", queries * peers.rank_query(model.entities, model.dimensions)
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
    model = train(bench, "auto", "auto", sources)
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
