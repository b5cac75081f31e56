"""The work of the model benchmarks in numpy, PyTorch and gensim, on one thread. Each function returns seconds."""

import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import threadpoolctl
import torch
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from harness import Hardware

BATCH = 1000
torch.sparse.check_sparse_tensor_invariants.disable()  # as it is by default, but without a warning


def best_of(runs: int, work: Callable[[], Any]) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def vectors(count: int, dimensions: int) -> Any:
    return np.random.default_rng(count).standard_normal((count, dimensions), dtype=np.float32)


def measure_hardware() -> Hardware:
    square, memory = vectors(1500, 1500), np.ones(2**27, np.float32)
    alone = best_of(10, lambda: square @ square)
    with ThreadPoolExecutor(2) as threads:
        together = best_of(10, lambda: list(threads.map(np.matmul, [square] * 2, [square] * 2)))
    return Hardware(2 * 1500**3 / alone, memory.nbytes / best_of(3, memory.max), 2 * alone / together)


def describe_blas() -> str:
    libraries = (each for each in threadpoolctl.threadpool_info() if each["user_api"] == "blas")
    return ", ".join(
        f"{each['internal_api']} {each['version']} {each.get('architecture', '')}".strip() for each in libraries
    )


def per_example(tables: list[Any], optimizer: Any, loss: Callable[[Any, Any, Any], Any]) -> float:
    """Training steps on random triples. The tables are the entities and the relations."""

    def steps() -> None:
        for _ in range(20):
            heads, relations, tails = (torch.randint(tables[i].num_embeddings, (BATCH,)) for i in (0, 1, 0))
            optimizer.zero_grad()
            loss(tables[0](heads), tables[1](relations), tables[0](tails)).backward()
            optimizer.step()

    return best_of(3, steps) / (20 * BATCH)


def transe_triple(entities: int, relations: int, dimensions: int) -> float:
    tables = [torch.nn.Embedding(count, dimensions, sparse=True) for count in (entities, relations)]

    def loss(head: Any, relation: Any, tail: Any) -> Any:
        query, wrong = head + relation, tables[0](torch.randint(entities, (BATCH,)))
        return torch.relu(1 + (query - tail).abs().sum(1) - (query - wrong).abs().sum(1)).sum()

    return per_example(tables, torch.optim.SGD([table.weight for table in tables], 0.01), loss)


def complex_example(entities: int, relations: int, dimensions: int, negatives: int) -> float:
    """With N3, Adagrad, and negatives that a batch shares."""
    tables = [torch.nn.Embedding(count, dimensions, sparse=True) for count in (entities, 2 * relations)]
    for table in tables:
        torch.nn.init.normal_(table.weight, std=0.05)

    def loss(head: Any, role: Any, tail: Any) -> Any:
        (a, b), (c, d) = head.chunk(2, 1), role.chunk(2, 1)
        query = torch.cat([a * c - b * d, a * d + b * c], 1)
        right = (query * tail).sum(1, keepdim=True)
        scores = torch.cat([right, query @ tables[0](torch.randint(entities, (negatives,))).T], 1)
        cubes = sum(vector.abs().pow(3).sum() for vector in (head, role, tail))
        return (scores.logsumexp(1) - right[:, 0]).sum() + 0.05 * cubes

    return per_example(tables, torch.optim.Adagrad([table.weight for table in tables], 0.1), loss)


def squared_losses(queries: Any, ends: Any, norms: Any) -> Any:
    losses = (-2 * queries) @ ends.T
    losses += norms
    losses += (queries**2).sum(axis=1)[:, None]
    return losses


def top_ten(entities: int, roles: int, dimensions: int) -> float:
    """Of one vector's whole loss matrix."""
    ends, queries = vectors(entities, dimensions), vectors(roles, dimensions)
    norms = (ends**2).sum(axis=1)
    return best_of(5, lambda: np.argpartition(squared_losses(queries, ends, norms).ravel(), 10))


def row_statistics(entities: int, roles: int, dimensions: int) -> float:
    """What loss_stats gives for each row of a loss matrix."""
    ends, queries = vectors(entities, dimensions), vectors(roles, dimensions) / dimensions

    def statistics() -> Any:
        losses = queries @ ends.T
        losses.sort(axis=1)  # faster than np.quantile
        quantiles, mean = losses[:, np.linspace(0, entities - 1, 7, dtype=int)], losses.mean(axis=1, keepdims=True)
        losses -= mean
        squares, weights = losses * losses, np.exp(losses[:, :1] - losses)
        moments = squares.mean(axis=1), np.vecdot(squares, losses)
        return quantiles, mean, moments, weights.sum(axis=1), np.vecdot(weights, losses)

    return best_of(3, statistics)


def rank_query(entities: int, dimensions: int) -> float:
    """One answer's rank among all entities. It filters nothing, which spares it time."""
    ends, queries = vectors(entities, dimensions), vectors(200, dimensions)
    norms = (ends**2).sum(axis=1)

    def ranks() -> Any:
        losses = squared_losses(queries, ends, norms)
        return (losses < losses[:, :1]).sum(axis=1)

    return best_of(3, ranks) / len(queries)


def paragraph_vectors(texts: list[str], dimensions: int, distributed_memory: bool) -> tuple[float, float]:
    """For one word in training, and for one text's vector afterwards. The texts are stems already."""
    documents = [TaggedDocument(text.split(), [i]) for i, text in enumerate(texts)]
    model = Doc2Vec(vector_size=dimensions, dm=distributed_memory, negative=5, window=5, min_count=2, workers=1)
    model.build_vocab(documents)
    # Like ours, the count is of the words left after thinning.
    words = sum(
        model.wv.get_vecattr(word, "count") * min(1.0, model.wv.get_vecattr(word, "sample_int") / 2**32)
        for word in model.wv.index_to_key
    )
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:  # gensim's fastest way in
        file.write("\n".join(texts))
        file.flush()
        sizes = {"total_examples": len(texts), "total_words": model.corpus_total_words}
        training = best_of(1, lambda: model.train(corpus_file=file.name, epochs=2, **sizes))
    sample = documents[:: max(1, len(documents) // 300)]
    inferring = best_of(2, lambda: [model.infer_vector(document.words, epochs=10) for document in sample])
    return training / (2 * float(words)), inferring / len(sample)
