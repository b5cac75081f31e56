"""The parts of the benchmark that measure how fast models train."""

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


@dataclass
class Race:
    """One training, on one thread and on two."""

    model: Trained
    examples: float
    calls: list[Timing]
    epochs: list[Timing]


def on_threads(threads: int) -> str:
    return "1 thread" if threads == 1 else f"{threads} threads"


def train(bench: Bench, what: str, name: str, arguments: str, threads: int | None = None) -> Trained:
    sql = f"SELECT FROM train('{name}', {arguments})"
    timing = bench.job(f"train, {what}", sql, f"SELECT drop_model('{name}')", threads)
    return Trained(timing, *bench.run(f"SELECT entities, relations, dim FROM kgp.models WHERE model = '{name}'")[0])


def race(bench: Bench, what: str, arguments: str, unit: str) -> Race:
    """Leaves the model "raced". The epochs alone count as if each had been as fast as the median one."""
    phase = "text" if unit == "words" else "graph"
    calls, epochs = [], []
    for threads in (1, 2):
        model = train(bench, f"{what}, {on_threads(threads)}", "raced", f"{arguments}, replace => true", threads)
        examples, seconds = bench.run(f"""
            SELECT sum(examples)::float8, count(*) * percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds)
            FROM kgp.training_history WHERE model = 'raced' AND phase = '{phase}'""")[0]
        calls.append(model.timing)
        epochs.append(bench.record(f"{what}, {on_threads(threads)}, epochs alone", None, seconds))
        epochs[-1].work = examples, unit
    for alone, together in (calls, epochs):
        together.gain = alone.seconds / together.seconds
    return Race(model, examples, calls, epochs)


def set_limits(bench: Bench, timings: list[Timing], operations: float) -> None:
    for threads, timing in enumerate(timings, 1):
        timing.limit = operations / bench.hardware.flops / threads


def graph_race(bench: Bench, what: str, method: str, options: str, triples: str = "triples") -> Race:
    result = race(bench, what, f"'{triples}', method => '{method}', options => '{options}'", "examples")
    for timing in result.calls:
        timing.work = result.examples, "examples"
    set_limits(bench, result.calls, result.calls[0].multiplied)
    return result


def training(bench: Bench) -> None:
    """The rates of the graph methods."""
    inputs.graph(bench)
    margin = '{"loss": "margin", "norm": "l1", "negatives": 1, "epochs": 70}'
    result = graph_race(bench, "TransE, margin loss, 70 epochs", "transe", margin)
    sizes = result.model.entities, result.model.relations, result.model.dimensions
    # A triple and its negative take four vectors, and about ten operations for each dimension.
    set_limits(bench, result.calls, result.examples * 10 * result.model.dimensions)
    result.calls[0].peer = "PyTorch", result.examples * peers.transe_triple(*sizes)

    bench.run("""CREATE VIEW crowded AS SELECT head, 'only' AS relation,
                 CASE WHEN hashtext(head || tail) % 4 = 0 THEN 'hub' ELSE tail END AS tail FROM triples""")
    graph_race(bench, "the same with one relation and a hub", "transe", margin, "crowded")
    graph_race(bench, "TransE, softmax, 3 epochs", "transe", '{"epochs": 3}')

    epochs = 3 if bench.size in ("large", "million") else 18
    result = graph_race(bench, "ComplEx", "complex", f'{{"epochs": {epochs}, "negatives": 256}}')
    sizes = result.model.entities, result.model.relations, result.model.dimensions
    result.calls[0].peer = "PyTorch", result.examples * peers.complex_example(*sizes, 256)

    options = """'{"loss": "margin", "negatives": 50, "epochs": 3}'"""
    race(
        bench,
        "StarSpace, margin loss, 50 negatives",
        f"'triples', 'documents', NULL, 'starspace', {options}",
        "examples",
    )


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
        options = f"""'{{"text_model": "{kind}", "epochs": 3, "min_count": 2}}'"""
        result = race(bench, f"PV-{kind.upper()}", f"{sources}, {options}", "words")
        dimensions = result.model.dimensions
        # A word and its five negatives each take a dot product and two updates.
        set_limits(bench, result.epochs, result.examples * 6 * 6 * dimensions)
        per_word, per_text = peers.paragraph_vectors([row[0] for row in stems], dimensions, kind == "dm")
        result.epochs[0].peer = "gensim", result.examples * per_word
        timing = bench.calls("embed('raced', body)", "TABLE documents", f"embed, PV-{kind.upper()}, ten passes", 1)
        timing.work, timing.peer = (1, "documents"), ("gensim", per_text)


def ontology(bench: Bench) -> None:
    """A public graph with millions of triples and large hubs. There is no generated one to stand in for it."""
    if not bench.data:
        return
    tables = {**inputs.GRAPH_TABLES, "triples_inherited": inputs.GRAPH_TABLES["triples"]}
    inputs.load(bench, bench.data / "graphs/go_human", tables)
    bench.run("VACUUM ANALYZE")
    sources = "'TABLE triples UNION ALL TABLE triples_inherited', 'documents', 'entities'"
    train(bench, "auto, go_human with its inherited triples", "auto", sources)
    bench.calls("predict_triples('auto', body)", "SELECT body FROM documents ORDER BY md5(doc_id) LIMIT 500")
