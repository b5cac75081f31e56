"""Times gensim and numpy, on one thread, at the work that bench/models.sql times.

Usage: model_peers.py STEMS_FILE ENTITIES RELATIONS
"""

import os
import sys
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument

DIMENSIONS = 100
EPOCHS = 5


def report(what: str, figure: float, unit: str) -> None:
    print(f"{what:<62} {figure:9.2f} {unit}")


def time_gensim(path: str) -> None:
    texts = [line.split() for line in Path(path).read_text(encoding="utf-8").splitlines()]
    documents = [TaggedDocument(words, [i]) for i, words in enumerate(texts)]
    for name, distributed_memory in (("PV-DBOW", 0), ("PV-DM", 1)):
        model = Doc2Vec(vector_size=DIMENSIONS, dm=distributed_memory, negative=5, window=5, min_count=2, workers=1)
        model.build_vocab(documents)
        # Reading from a file is gensim's fastest way. Like ours, the count is of the words left after thinning.
        words = sum(
            model.wv.get_vecattr(word, "count") * min(1.0, model.wv.get_vecattr(word, "sample_int") / 2**32)
            for word in model.wv.index_to_key
        )
        start = time.perf_counter()
        model.train(corpus_file=path, total_examples=len(texts), total_words=model.corpus_total_words, epochs=EPOCHS)
        report(f"gensim {name}, epochs alone", EPOCHS * words / (time.perf_counter() - start) / 1e6, "M words/s")
        if not distributed_memory:
            sample = texts[::10]
            start = time.perf_counter()
            for text in sample:
                model.infer_vector(text, epochs=10)
            report("gensim infer_vector, ten passes", len(sample) / (time.perf_counter() - start), "documents/s")


def time_numpy(entity_count: int, relation_count: int) -> None:
    generator = np.random.default_rng(0)
    entities = generator.standard_normal((entity_count, DIMENSIONS), dtype=np.float32)
    relations = generator.standard_normal((relation_count, DIMENSIONS), dtype=np.float32)
    norms = (entities**2).sum(axis=1)
    calls = 20
    start = time.perf_counter()
    for vector in entities[:calls]:
        queries = np.concatenate([vector + relations, vector - relations])
        losses = (-2 * queries) @ entities.T
        losses += norms
        losses += (queries**2).sum(axis=1)[:, None]
        np.argpartition(losses.ravel(), 10)
    report("numpy top 10 of the whole matrix", 1000 * (time.perf_counter() - start) / calls, "ms")


if __name__ == "__main__":
    time_gensim(sys.argv[1])
    time_numpy(int(sys.argv[2]), int(sys.argv[3]))
