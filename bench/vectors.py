"""The part of the benchmark on kgvector, beside pgvector in the same server. Each case scans vectors of 100 floats."""

import os

import inputs
from harness import Bench

# What, an expression over the vectors v and q, and the functions behind it. {type} is either type's name.
SCANS = [
    ("L2 distance", "max(v <-> q)", "l2_distance"),
    ("inner product", "max(v <#> q)", "negative_inner_product"),
    ("inner_product", "max(inner_product(v, q))", ""),
    ("cosine distance", "max(v <=> q)", "cosine_distance"),
    ("L1 distance", "max(v <+> q)", "l1_distance"),
    ("norm", "max({type}_norm(v))", ""),
    ("dimensions", "max({type}_dims(v))", ""),
    ("l2_normalize", "count(l2_normalize(v))", ""),
    ("+, - and *", "count((v + q) * (v - q))", "kgvector_add kgvector_subtract kgvector_multiply"),
    (
        "six comparisons",
        "count(ARRAY[v < q, v <= q, v = q, v <> q, v >= q, v > q])",
        "kgvector_lt kgvector_le kgvector_eq kgvector_ne kgvector_ge kgvector_gt",
    ),
    ("sorting", "count(DISTINCT v)", "kgvector_cmp"),
    ("avg", "avg(v)", "kgvector_accumulate kgvector_average"),
    ("sum", "sum(v)", "kgvector_sum"),
    ("to real[] and back", "count(v::real[]::{type}(100))", "kgvector_to_real_array kgvector kgvector_typmod_in"),
]
# pgvector has none of these.
OWN_SCANS = [
    ("to double precision[]", "count(v::double precision[])", "kgvector_to_double_array"),
    ("hashing", "max(kgvector_hash(v) + kgvector_hash_extended(v, 1) % 2)", ""),
]


def compare(bench: Bench, what: str, sql: str, via: str, reset: str = "", alone: bool = False) -> None:
    timing = bench.job(what, sql.format(type="kgvector"), reset.format(type="kgvector"), via=via.split())
    timing.work = inputs.VECTORS[bench.size], "vectors"
    if not alone:
        bench.peer_job(timing, "pgvector", sql.format(type="vector"), reset.format(type="vector"))
    timing.limit = inputs.VECTORS[bench.size] * 400 / bench.hardware.bytes


def vectors(bench: Bench) -> None:
    """The type kgvector."""
    bench.run(f"""
        CREATE EXTENSION vector;
        SELECT setseed(0.5);
        CREATE TEMP TABLE arrays AS
        SELECT ARRAY(SELECT random() - 0.5 FROM generate_series(1, 100) WHERE n > 0)::real[] AS v
        FROM generate_series(1, {inputs.VECTORS[bench.size]}) n;
        -- Both in the same way, since how a file was written decides how fast the system reads it.
        CREATE TABLE kgvectors AS SELECT v::kgvector(100) FROM arrays;
        CREATE TABLE vectors AS SELECT v::vector(100) FROM arrays;
        CREATE UNLOGGED TABLE kgvector_copies (LIKE kgvectors);
        CREATE UNLOGGED TABLE vector_copies (LIKE vectors)""")
    bench.run("VACUUM ANALYZE")
    bench.run("CHECKPOINT")
    query = bench.value("SELECT v::text FROM kgvectors LIMIT 1")
    for case in SCANS + OWN_SCANS:
        what, expression, via = case
        sql = f"SELECT {expression} FROM {{type}}s, CAST('{query}' AS {{type}}) q"
        compare(bench, what, sql, via, alone=case in OWN_SCANS)
    for form, writer, reader in (("text", "kgvector_out", "kgvector_in"), ("binary", "kgvector_send", "kgvector_recv")):
        file = f"'{os.environ['CLUSTER']}/{{type}}.copy' (FORMAT {form})"
        compare(bench, f"COPY TO, {form}", f"COPY {{type}}s TO '/dev/null' (FORMAT {form})", writer)
        for name in ("kgvector", "vector"):
            bench.run(f"COPY {{type}}s TO {file}".format(type=name))
        compare(bench, f"COPY FROM, {form}", f"COPY {{type}}_copies FROM {file}", reader, "TRUNCATE {type}_copies")
    states = "SELECT array_fill(n::double precision, '{101}') AS state FROM generate_series(1, 10000) n"
    bench.calls("kgvector_combine(state, state)", states)
