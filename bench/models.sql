-- Times the model functions. It reads the tables that scripts/bench.sh makes: triples, tested, all_triples, documents,
-- labels and inbox.
SET search_path = kgpredict, public;

CREATE FUNCTION public.report(what text, figure double precision, unit text) RETURNS text
RETURN format('%-62s %9s %s', what, round(figure::numeric, CASE WHEN figure < 100 THEN 2 ELSE 0 END), unit);

CREATE FUNCTION public.seconds_of(query text) RETURNS double precision LANGUAGE plpgsql AS $$
DECLARE
    start timestamptz := clock_timestamp();
BEGIN
    EXECUTE format('SELECT count(q.*) FROM (%s OFFSET 0) q', query);
    RETURN extract(epoch FROM clock_timestamp() - start);
END $$;

-- Millions of examples a second, in the epochs alone or over the whole call with its reading and storing.
CREATE FUNCTION public.rate(name text, of_phase text, whole_call boolean DEFAULT false) RETURNS double precision
LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT sum(examples) / CASE WHEN whole_call THEN max(m.seconds) ELSE sum(h.seconds) END / 1e6
            FROM kgp.training_history h JOIN kgp.models m USING (model) WHERE model = name AND phase = of_phase);
END $$;

SELECT format('kgpredict %s, %s, %s', version, instructions, blas) FROM build_info();

SELECT count(*) AS models FROM generate_series(1, 2) threads, unnest('{l1,l2}'::text[]) norm,
     train(format('margin %s %s', norm, threads), 'triples', method => 'transe',
           options => jsonb_build_object('loss', 'margin', 'norm', norm, 'threads', threads)) \gset
SELECT report(format('TransE, margin loss, %s, %s thread(s), whole call', upper(norm), threads),
              rate(format('margin %s %s', norm, threads), 'graph', true), 'M triples/s')
FROM generate_series(1, 2) threads, unnest('{l1,l2}'::text[]) norm ORDER BY norm, threads;

-- One triple, so that the call is all text.
SELECT count(*) AS models FROM generate_series(1, 2) threads, unnest('{dbow,dm}'::text[]) kind,
     train(format('%s %s', kind, threads), 'SELECT * FROM triples LIMIT 1', 'documents', method => 'kade',
           options => jsonb_build_object('text_model', kind, 'threads', threads, 'epochs', 20, 'min_count', 2)) \gset
SELECT report(format('PV-%s, %s thread(s), epochs alone', upper(kind), threads), rate(format('%s %s', kind, threads), 'text'), 'M words/s')
FROM generate_series(1, 2) threads, unnest('{dbow,dm}'::text[]) kind ORDER BY kind, threads;

SELECT report('train transe, default options', seconds, 's') FROM train('softmax', 'triples', method => 'transe');
SELECT report('train kade', seconds, 's') FROM train('kade', 'triples', 'documents', 'labels', 'kade');
SELECT report('train auto', seconds, 's') FROM train('auto', 'triples', 'documents', 'labels');
SELECT report(format('evaluate_links, %s queries', 2 * count(*)),
              seconds_of($$SELECT * FROM evaluate_links('softmax', 'tested', 'all_triples')$$), 's') FROM tested;

SELECT head, relation, tail, (SELECT body FROM inbox LIMIT 1) AS body FROM triples LIMIT 1 \gset
\connect
SELECT report('triple_loss, first call of a connection',
              1000 * seconds_of(format('SELECT kgpredict.triple_loss(''softmax'', %L, %L, %L)', :'head', :'relation', :'tail')), 'ms');
\connect
SET search_path = kgpredict, public;
SELECT report('predict_triples, auto, first call of a connection',
              1000 * seconds_of(format('SELECT * FROM predict_triples(''auto'', %L)', :'body')), 'ms');

SELECT count(*) AS warmed FROM embed('kade', 'a'), similar_entities('kade', 'a'), rank_triples('softmax', NULL) \gset
SELECT report('triple_loss', 1e6 * seconds_of($$SELECT triple_loss('softmax', head, relation, tail) FROM triples$$) / count(*), 'µs')
FROM triples;
SET kgpredict.max_threads = 1;
SELECT report(what || ', 1 thread', 1000 * seconds_of(format('SELECT f.* FROM (TABLE kgp.entity_embeddings) e, %s f
                                                              WHERE model = ''softmax'' LIMIT %s', call, 100 * rows)) / 100, 'ms')
FROM (SELECT entities, 2 * relations AS roles FROM kgp.models WHERE model = 'softmax') m, LATERAL (VALUES
    ('loss_row', format('loss_row(''softmax'', embedding, %L)', :'relation'), entities),
    ('rank_triples, top 10 of the whole matrix', 'rank_triples(''softmax'', embedding)', 10),
    ('loss_stats', 'loss_stats(''softmax'', embedding)', roles)) calls (what, call, rows);
SELECT report('embed, training documents, 1 thread', count(*) / seconds_of($$SELECT embed('kade', body) FROM documents$$), 'documents/s')
FROM documents;
RESET kgpredict.max_threads;

SELECT report(call, 1000 * seconds_of(format('SELECT f.* FROM inbox, %s f', call)) / (SELECT count(*) FROM inbox), 'ms')
FROM unnest(ARRAY['predict_triples(''auto'', body)', 'classify_novelty(''auto'', body)', 'similar_entities(''auto'', body)']) call;
SELECT report('propose, with every document taken as new', documents / seconds, 'documents/s')
FROM propose('auto', 'inbox', '{"novelty_threshold": 0}');
SELECT report('link_mentions', sum(octet_length(body)) / seconds_of($$SELECT * FROM link_mentions('documents', 'labels')$$) / 1e6, 'MB/s')
FROM documents;
