"""psycopg 3, with every argument bound on the server."""

import json
import threading
from collections.abc import Iterator
from typing import Any

import psycopg
import pytest
from psycopg.types.json import Jsonb
from support import Database

Connection = psycopg.Connection[tuple[Any, ...]]
TEXT = 'L\'été is a western by Rosa Quilan; 100% "made" by Copper Lane \\ $1'


@pytest.fixture
def connection(trained: Database) -> Iterator[Connection]:
    with psycopg.connect(dbname=trained.name, autocommit=True) as opened:
        yield opened


@pytest.mark.parametrize("binary", [False, True])
def test_prediction(connection: Connection, binary: bool) -> None:
    query = "SELECT other, probability FROM kgpredict.predict_triples(%s, %s, %s, %s, %s, min_probability => %s)"
    # Enough rounds for the server to turn to a generic plan.
    for _ in range(8):
        for relation, answer in ("director", "rosa_quilan"), ("country", "chile"):
            rows = connection.execute(query, ("films", TEXT, 1, None, relation, 0.5), prepare=True, binary=binary)
            assert rows.fetchall() == [(answer, pytest.approx(1, abs=0.5))]


def test_options_and_vectors(connection: Connection) -> None:
    train = "SELECT dim FROM kgpredict.train(%s, %s, options => %s, replace => %s)"
    assert connection.execute(train, ("small", "triples", Jsonb({"dim": 8, "epochs": 2}), True)).fetchall() == [(8,)]

    both_forms = "SELECT v, v::real[] FROM kgpredict.embed(%s, %s) v"
    ((text, floats),) = connection.execute(both_forms, ("films", TEXT)).fetchall()
    ranking = "SELECT other, loss FROM kgpredict.rank_triples('films', {}, 3)"
    from_text = connection.execute(ranking.format("%s"), (text,)).fetchall()
    from_list = connection.execute(ranking.format("%s::kgpredict.kgvector"), (floats,)).fetchall()
    assert floats == json.loads(text)
    assert len(from_text) == 3 and from_text == from_list


def test_review(connection: Connection) -> None:
    connection.execute("SELECT kgpredict.cal_start(%s, %s, %s)", ("sea", "documents", "ship at sea"))
    served = connection.execute(
        "SELECT item, passages FROM kgpredict.cal_next(%s, %s, %s)", ("sea", 3, "Zoë")
    ).fetchall()
    items = [item for item, _ in served]
    assert all("sea" in passages[0] for _, passages in served)
    connection.execute("SELECT kgpredict.cal_judge_many(%s, %s, %s, %s)", ("sea", items[:2], [True, False], "Zoë"))
    connection.cursor().executemany("SELECT kgpredict.cal_judge(%s, %s, %s, %s)", [("sea", items[2], True, "Zoë")])
    connection.execute("SELECT kgpredict.cal_add_keywords(%s, %s)", ("sea", ["whaler", 'a "long" voyage']))
    judged = connection.execute("SELECT item, relevant, reviewer FROM kgp.cal_judgements ORDER BY first_entry")
    assert judged.fetchall() == [(items[0], True, "Zoë"), (items[1], False, "Zoë"), (items[2], True, "Zoë")]
    assert connection.execute("SELECT judged FROM kgpredict.cal_status(%s, %s)", ("sea", 0.9)).fetchall() == [(3,)]


def test_file_as_a_parameter(connection: Connection) -> None:
    loaded = connection.execute(
        "SELECT rows FROM kgpredict.import_csv(%s, %s)", ("notes", "Key;Note\r\n007;é \\ '\r\n")
    )
    assert loaded.fetchall() == [(1,)]
    assert connection.execute("SELECT key, note FROM notes").fetchall() == [("007", "é \\ '")]


def test_errors_have_a_class(connection: Connection) -> None:
    with pytest.raises(psycopg.errors.UndefinedObject) as caught:
        connection.execute("SELECT kgpredict.embed(%s, %s)", ("flims", TEXT))
    assert caught.value.diag.message_detail == "The workspace has: films."


def test_cancel(connection: Connection) -> None:
    """The first notice of progress shows that training has begun."""
    connection.add_notice_handler(lambda notice: threading.Thread(target=connection.cancel).start())
    with pytest.raises(psycopg.errors.QueryCanceled):
        options = Jsonb({"epochs": 100000, "verbose": True})
        connection.execute("SELECT kgpredict.train(%s, %s, options => %s)", ("endless", "triples", options))
