SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL

-- Text and binary forms
SELECT '[1,2.5,-3e-2]'::kgvector, E' [ 1 ,\n+2. , .5 ] '::kgvector, '[3.4028235e38,1e-45,-0]'::kgvector;
SELECT '1,2'::kgvector;
SELECT '[]'::kgvector;
SELECT '[1,]'::kgvector;
SELECT '[1 2]'::kgvector;
SELECT '[1,2'::kgvector;
SELECT '[1]x'::kgvector;
SELECT '[NaN]'::kgvector;
SELECT '[4e38]'::kgvector;
SELECT kgvector_send('[1,-2]');
SELECT kgvector_dims(array_fill(1, '{16000}')::kgvector::text::kgvector);
SELECT ('[' || repeat('1,', 16000) || '1]')::kgvector;

-- Typmod and casts
CREATE TEMP TABLE sized (v kgvector(3));
INSERT INTO sized VALUES ('[1,2,3]'), (ARRAY[4, 5, 6]), (ARRAY[0.5, 1, 2]), ('{1,1,1}'::real[]), ('{2,2,2}'::float8[]);
SELECT v, v::real[] AS reals, v::float8[] AS doubles FROM sized;
SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'sized'::regclass AND attname = 'v';
INSERT INTO sized VALUES ('[1,2]');
INSERT INTO sized VALUES (ARRAY[1, 2]);
SELECT '[1]'::kgvector(0);
SELECT '[1]'::kgvector(1, 2);
SELECT ARRAY[1, NULL]::kgvector;
SELECT ARRAY[[1], [2]]::kgvector;
SELECT '{}'::real[]::kgvector;
SELECT '{1e300}'::float8[]::kgvector;

-- Distances and arithmetic
SELECT a <-> b AS l2, a <#> b AS negative_inner, a <=> b AS cosine, a <+> b AS l1, a + b AS sum, a - b AS difference,
       a * b AS product
FROM (VALUES ('[3,4]'::kgvector, '[-3,-4]'::kgvector), ('[1,0]', '[0,0]'), ('[2]', '[2]')) t (a, b);
SELECT kgvector_norm('[3,4]'), l2_normalize('[3,4]'), l2_normalize('[0,0]'), inner_product('[1,2]', '[3,4]');
SELECT '[3e38,0]'::kgvector <=> '[3e38,0]' AS huge, '[1e-30,0]'::kgvector <=> '[0,1e-30]' AS tiny,
       ('[3e30]'::kgvector <-> '[0]')::real AS far;
SELECT '[3e38]'::kgvector + '[3e38]';
SELECT '[1]'::kgvector <-> '[1,2]';
SELECT '[1]'::kgvector * '[1,2]';

-- Sizes that end inside a vector register
SELECT n, a <+> b = 2 * n AS l1, a <-> b = sqrt(4 * n) AS l2, a <#> b = -3 * n AS negative_inner
FROM unnest('{1,7,9,33}'::int[]) n,
     LATERAL (SELECT array_fill(1, ARRAY[n])::kgvector, array_fill(3, ARRAY[n])::kgvector) t (a, b);

-- Order, hashing and indexes
SELECT v FROM (VALUES ('[2]'::kgvector), ('[1,5]'), ('[1]'), ('[-1,9]')) t (v) ORDER BY v;
WITH elements AS (SELECT unnest('{-3e38,-1,-1e-40,-0,0,1e-40,1,3e38}'::real[]) AS x)
SELECT array_agg(a::text ORDER BY a::kgvector, a::text) = array_agg(a::text ORDER BY a, a::text) AS sorts_as_arrays
FROM elements p, elements q, elements r, generate_series(1, 3) n, LATERAL (SELECT (ARRAY[p.x, q.x, r.x])[:n]) t (a);
SELECT a < b AS lt, a <= b AS le, a = b AS eq, a <> b AS ne, a >= b AS ge, a > b AS gt,
       kgvector_hash(a) = kgvector_hash(b) AS same_hash
FROM (VALUES ('[0]'::kgvector, '[-0]'::kgvector), ('[1]', '[1,0]')) t (a, b);
SELECT amname, amvalidate(c.oid) FROM pg_opclass c JOIN pg_am a ON a.oid = opcmethod WHERE opcname = 'kgvector_ops' ORDER BY 1;
CREATE TABLE many AS SELECT ARRAY[i % 100, 1]::kgvector AS v FROM generate_series(1, 10000) i;
SET enable_seqscan = off;
CREATE INDEX by_hash ON many USING hash (v);
SELECT count(*) FROM many WHERE v = '[7,1]';
DROP INDEX by_hash;
CREATE INDEX by_order ON many (v);
SELECT count(*) FROM many WHERE v < '[7]';
DROP INDEX by_order;
RESET enable_seqscan;

-- Aggregates
SELECT avg(v), sum(v) FROM many WHERE false;
SELECT avg(v), sum(v) FROM (VALUES ('[1,2]'::kgvector), (NULL), ('[3,5]')) t (v);
SELECT sum(v) OVER (ORDER BY v) FROM (VALUES ('[1,2]'::kgvector), ('[3,5]')) t (v);
SELECT avg(v) FROM (VALUES ('[3e38]'::kgvector), ('[3e38]')) t (v);
SELECT sum(v) FROM (VALUES ('[3e38]'::kgvector), ('[3e38]')) t (v);
SELECT avg(v) FROM (VALUES ('[1]'::kgvector), ('[1,2]')) t (v);
SELECT kgvector_average('{}');
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
EXPLAIN (COSTS OFF) SELECT avg(v), sum(v) FROM many;
SELECT avg(v), sum(v) FROM many;
DROP TABLE many;
