-- Prints what the workspace :workspace holds and predicts, a digest to a line. It only reads.
\ir calls.sql
SET TimeZone = UTC;
SELECT format('SELECT %L, count(*), md5(string_agg(v::text, '''' ORDER BY v::text COLLATE "C")) FROM %s v', name, id)
FROM kgpredict._workspace_relations((parse_ident(:'workspace'))[1]) WHERE NOT is_table ORDER BY name
\gexec
SELECT 'predictions', count(*), md5(string_agg(concat(p, n, kgpredict.embed(:'films', body)), '' ORDER BY body, rank))
FROM unnest('{"a western made by Blue Gate", "Title7 is a western", "a comedy by Elm Yard"}'::text[]) body,
     kgpredict.predict_triples(:'films', body) p, kgpredict.classify_novelty(:'films', body) n;
SELECT 'feedback', md5(string_agg(f::text, '')) FROM unnest(ARRAY[:'sunrise', :'sunset']) session, kgpredict.feedback_next(session) f;
SELECT 'reviews', md5(concat(kgpredict.cal_status(:'westerns'), kgpredict.cal_status(:'makers')));
