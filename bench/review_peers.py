"""The two published review recipes on scikit-learn, for the benchmarks.

Takes the folders of reviews, and prints for each topic and recipe the judgements to 95% recall.
"""

import argparse
import lzma
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC


@dataclass
class Recipe:
    vectorizer: Callable[[], Any]
    fit: Callable[[Any, Any], Any]
    random_negatives: int
    next_batch: Callable[[int], int]


def fit_asreview(rows: Any, labels: Any) -> Any:
    weights = np.where(labels, 9.8 * (~labels).sum() / labels.sum(), 1.0)
    return LinearSVC(C=0.11).fit(rows, labels, sample_weight=weights / weights.mean())


def fit_bmi(rows: Any, labels: Any) -> Any:
    return LogisticRegression(C=10000 / len(labels), class_weight="balanced", solver="liblinear").fit(rows, labels)


RECIPES = {
    "asreview": Recipe(
        lambda: TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95), fit_asreview, 0, lambda size: 1
    ),
    # Without stemming, which spares it time.
    "bmi": Recipe(
        lambda: TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english"),
        fit_bmi,
        100,
        lambda size: size + math.ceil(size / 10),
    ),
}


def read_table(path: Path) -> list[list[str]]:
    """PostgreSQL's COPY format. An escaped line break or tab only has to separate words."""
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        return [[re.sub(r"\\.", " ", field) for field in line.rstrip("\n").split("\t")] for line in lines]


def review(recipe: Recipe, rows: Any, relevant: Any, seed: int) -> int:
    """The last row is the query. Returns the judgements to 95% recall."""
    random = np.random.default_rng(seed)
    count, needed = len(relevant), math.ceil(0.95 * relevant.sum())
    judged: list[int] = []
    unread = np.arange(count)
    size = 1
    while relevant[judged].sum() < needed:
        # A fit needs both classes.
        wanted = recipe.random_negatives or int(relevant[judged].all())
        drawn = random.choice(unread, min(wanted, len(unread)), replace=False)
        labels = np.concatenate([[True], relevant[judged], np.zeros(len(drawn), bool)])
        model = recipe.fit(rows[[count, *judged, *drawn]], labels)
        best = np.argsort(-model.decision_function(rows)[unread])[:size]
        judged.extend(unread[best])
        unread = np.delete(unread, best)
        size = recipe.next_batch(size)
    return int(np.flatnonzero(relevant[judged])[needed - 1]) + 1


def main() -> None:
    parser = argparse.ArgumentParser(description="Runs ASReview's default recipe and BMI on scikit-learn.")
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for folder in arguments.folders:
        documents, answers = read_table(folder / "documents.tsv.xz"), read_table(folder / "qrels.tsv.xz")
        for topic, query in read_table(folder / "topics.tsv.xz"):
            wanted = {doc_id for name, doc_id in answers if name == topic}
            relevant = np.array([doc_id in wanted for doc_id, _ in documents])
            for name, recipe in RECIPES.items():
                rows = recipe.vectorizer().fit_transform([body for _, body in documents] + [query])
                print(f"{topic} | scikit-learn {name} | {review(recipe, rows, relevant, arguments.seed)} to 95%")


if __name__ == "__main__":
    main()
