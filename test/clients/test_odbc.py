"""Reads every view as a BI tool would: it lists them in the catalog, and selects everything."""

import os

import pyodbc
from support import Database

# Something for every view to show, with texts longer than the driver's buffers.
WORK = """
SET search_path = public, kgpredict;
SELECT FROM train('wide', 'triples', options => '{"dim": 1024, "epochs": 1}');
SELECT FROM propose('films', 'inbox');
SELECT judge_triple('films', 'golden_road', 'genre', 'thriller', true, 'Zoë 東京');
SELECT FROM feedback_start('talk', 'films', 'sunrise', 'A western by Rosa Quilan');
SELECT FROM feedback_choose('talk', 'genre', 'out');
SELECT FROM update_model('films', 'inbox_triples');
SELECT FROM cal_start('sea', 'documents', repeat('ship at sea ', 1000));
SELECT FROM trr_start('shot', 'documents', $$SELECT * FROM link_mentions('documents', 'labels')$$, 'shot in', '{shot}');
SELECT FROM cal_simulate('shot', 'locations', 20);
"""


def test_every_view(trained: Database) -> None:
    trained.run(WORK)
    connection = pyodbc.connect(
        driver="{PostgreSQL Unicode}",
        server=os.environ["PGHOST"],
        port=os.environ["PGPORT"],
        uid=os.environ["PGUSER"],
        database=trained.name,
        BoolsAsChar="0",
    )
    cursor = connection.cursor()
    views = [row.table_name for row in cursor.tables(schema="kgp", tableType="VIEW")]
    assert sorted(views) == sorted(trained.run("SELECT viewname FROM pg_views WHERE schemaname = 'kgp'").split())
    for view in views:
        rows = cursor.execute(f"SELECT * FROM kgp.{view}").fetchall()
        assert len(rows) == int(trained.run(f"SELECT count(*) FROM kgp.{view}")) > 0, view
        for number, column in enumerate(rows[0].cursor_description):
            if column[1] is str:
                characters = trained.run(f'SELECT coalesce(sum(length("{column[0]}"::text)), 0) FROM kgp.{view}')
                assert sum(len(row[number] or "") for row in rows) == int(characters), f"{view}.{column[0]}"
    assert cursor.execute("SELECT reviewer FROM kgp.proposed_triples WHERE accepted").fetchval() == "Zoë 東京"
    assert cursor.execute("SELECT * FROM kgpredict.progress WHERE pid = ?", 0).fetchall() == []
    assert cursor.execute("SELECT judged FROM kgpredict.cal_status(?, ?)", "shot", 0.9).fetchval() == 20
    connection.close()


def test_views_have_plain_types(trained: Database) -> None:
    others = trained.run("""
        SELECT DISTINCT udt_name FROM information_schema.columns
        JOIN information_schema.views USING (table_schema, table_name)
        WHERE table_schema IN ('kgp', 'kgpredict')
          AND udt_name NOT IN ('text', 'bool', 'int4', 'int8', 'float4', 'float8', 'timestamptz')""")
    assert others == "kgvector"
