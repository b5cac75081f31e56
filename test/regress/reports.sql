-- The figures behind the reports, and who may ask for one. test/clients/test_reports.py looks at the pages.
SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL
\set ECHO none
\i test/fixtures/films.sql
\set ECHO all

-- The held-out counts by relation and by probability describe the same predictions as the summary.
SELECT held_out_entities FROM train('reports.films', 'films.triples', 'films.documents', 'films.labels');
SELECT relation, direction, true_triples FROM reports.relation_accuracy WHERE true_triples > 0 ORDER BY 1, 2;
SELECT (a.predictions, a.correct) = (c.predictions, c.correct) AS same_predictions, c.in_their_bins,
       abs(a.correct - 10 * held_out_entities * held_out_precision) < 0.01 AS as_the_summary,
       abs(a.baseline_correct - 10 * held_out_entities * baseline_precision) < 0.01 AS baseline_as_the_summary
FROM reports.models,
     (SELECT sum(predictions) AS predictions, sum(correct) AS correct, sum(baseline_recall * true_triples) AS baseline_correct
      FROM reports.relation_accuracy) a,
     (SELECT sum(predictions) AS predictions, sum(correct) AS correct,
             bool_and(probability - probability_from BETWEEN 0 AND 0.1001) AS in_their_bins FROM reports.model_calibration) c;

-- The stopping curve gives what cal_status said at the time.
SELECT items FROM cal_start('reports.westerns', 'films.documents', 'western');
SELECT count(*) FROM cal_stopping_curve('reports.westerns');
CREATE TEMP TABLE seen (judged integer, found integer, p_value float8, threshold float8);
DO $$ BEGIN FOR i IN 1..50 LOOP
    PERFORM cal_judge('reports.westerns', item, passages[1] LIKE '%western%') FROM cal_next('reports.westerns', 1);
    INSERT INTO seen SELECT judged, relevant, p_value, threshold FROM cal_status('reports.westerns', 0.9);
END LOOP; END $$;
SELECT count(*) AS points, count(seen.judged) AS as_seen
FROM cal_stopping_curve('reports.westerns', 0.9, NULL) NATURAL LEFT JOIN seen;
SELECT array_agg(judged ORDER BY judged) AS four_points FROM cal_stopping_curve('reports.westerns', points => 4);

-- A reader may ask, in a transaction that cannot write and under any search_path.
CREATE ROLE regress_report_reader;
SET ROLE regress_report_reader;
\set SHOW_CONTEXT never
SELECT model_report('reports.films');
RESET ROLE;
SELECT grant_access('reports', 'regress_report_reader', 'read');
BEGIN READ ONLY;
SET LOCAL ROLE regress_report_reader;
SET LOCAL search_path = '';
SELECT substring(kgpredict.cal_report('reports.westerns', max_rows => NULL) FROM '<title>.*</title>') AS review,
       substring(kgpredict.model_report('reports.films', 1) FROM '<title>[^<]*</title>') AS model;
ROLLBACK;

-- After an update, after new documents, and without a stopping test
SELECT FROM update_model('reports.films', $$SELECT 'film0' AS head, 'genre' AS relation, 'musical' AS tail$$);
SELECT substring(model_report('reports.films') FROM 'changed by [^<]*');
SELECT added FROM cal_add_documents('reports.westerns', $$SELECT 'late' AS doc_id, 'a western' AS body$$);
SELECT substring(cal_report('reports.westerns') FROM 'The test needs[^<]*');
SELECT FROM cal_start('reports.pool', 'films.documents', 'western', '{"strategy": "keyword_pool"}');
SELECT substring(cal_report('reports.pool') FROM 'The strategy[^<]*');

SELECT cal_report('reports.films');
SELECT model_report('nowhere.films');
SELECT model_report(NULL);
SELECT cal_report('reports.westerns', 95);
SELECT cal_report('reports.westerns', max_rows => -1);

SET client_min_messages = warning;
DROP SCHEMA reports, films CASCADE;
DROP ROLE regress_report_reader;
