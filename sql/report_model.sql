-- model_report, and a function for each of its sections. docs/reports.md is the manual.

CREATE FUNCTION _loss_section(workspace text, name text) RETURNS text STABLE
RETURN _html_section('Loss', _html_chart(_report_rows(workspace, name, $$
    SELECT CASE phase WHEN 'validation' THEN 'Validation (1 - MRR)' ELSE initcap(phase) END AS series, epoch AS x, loss AS y,
           CASE WHEN points = 1 THEN loss::text END AS tip
    FROM (SELECT *, count(*) OVER (PARTITION BY phase) AS points, rank() OVER (PARTITION BY phase ORDER BY epoch) AS point
          FROM @.training_history WHERE model = $1) h
    WHERE (point - 1) % (points / 400 + 1) = 0 OR point = points$$),
    'Epoch', 'count', 'Mean loss', 'number'),
    'It should fall and level off. If it is still falling fast, train more epochs.', 'No epoch was recorded.', 'half');
COMMENT ON FUNCTION _loss_section IS 'internal: a model''s loss curves';

CREATE FUNCTION _calibration_section(workspace text, name text, if_empty text) RETURNS text STABLE
RETURN _html_section('Calibration', _html_chart(_report_rows(workspace, name, $$
    SELECT 'Held-out predictions' AS series, false AS guide, probability AS x, share_correct AS y,
           format('%s of %s were true', kgpredict._shown_count(correct), kgpredict._shown_count(predictions)) AS tip
    FROM @.model_calibration WHERE model = $1
    UNION ALL SELECT 'Perfect', true, x, x, NULL FROM generate_series(0, 1) x
    WHERE EXISTS (SELECT FROM @.model_calibration WHERE model = $1)$$),
    'Predicted probability', 'share', 'Share that was true', 'share'),
    'On the diagonal, a probability of 70% comes true 70% of the time.', if_empty, 'half');
COMMENT ON FUNCTION _calibration_section IS 'internal: a model''s probabilities against the truth';

CREATE FUNCTION _accuracy_section(workspace text, name text, total integer, max_rows integer, if_empty text) RETURNS text
STABLE RETURN _html_section('Accuracy by relation', _html_note(_report_limit(max_rows, total)) || _html_table(
    _report_rows(workspace, name, $$
        SELECT relation AS "Relation", CASE direction WHEN 'out' THEN 'head' ELSE 'tail' END AS "New entity is",
               true_triples AS "True triples",
               json_build_object('text', kgpredict._shown_share(triple_recall), 'bar', triple_recall,
                                 'mark', NULLIF(baseline_recall, 0)) AS "Recall",
               predictions AS "Predicted",
               json_build_object('text', kgpredict._shown_share(triple_precision), 'bar', triple_precision) AS "Precision"
        FROM @.relation_accuracy WHERE model = $1
        ORDER BY true_triples DESC, predictions DESC, relation, direction LIMIT $2::bigint$$, max_rows)),
    'Of each held-out entity''s ten best triples, commonest relation first. '
    'An orange mark is the recall of always guessing the commonest facts.', if_empty);
COMMENT ON FUNCTION _accuracy_section IS 'internal: a model''s held-out precision and recall by relation';

CREATE FUNCTION _options_section(workspace text, name text) RETURNS text STABLE
RETURN _html_section('Options', _html_tags(_report_rows(workspace, name, $$
    SELECT 'Method ' || method AS title, json_agg(key || ': ' || value ORDER BY key) AS tags
    FROM @.models, json_each_text(options::json) WHERE model = $1 GROUP BY method$$)),
    'Those in force, defaults included.', 'There are none.');
COMMENT ON FUNCTION _options_section IS 'internal: a model''s options';

CREATE FUNCTION model_report(model text, max_rows integer DEFAULT 100) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    workspace text;
    name text;
    m record;
    unmeasured text;
BEGIN
    SELECT * INTO workspace, name FROM kgpredict._locate(model, 'model', 'model_store');
    SELECT * INTO m FROM json_to_record(kgpredict._report_rows(workspace, name, $q$
        SELECT *, (SELECT count(*) FROM @.relation_accuracy WHERE model = $1) AS roles,
               (SELECT sum(abs(probability * predictions - correct)) / sum(predictions)
                FROM @.model_calibration WHERE model = $1) AS calibration_error
        FROM @.models WHERE model = $1$q$) -> 0)
        AS (method text, entities float8, relations float8, triples float8, documents float8, seconds numeric,
            held_out_entities integer, held_out_precision float8, held_out_recall float8, baseline_precision float8,
            baseline_recall float8, trained_by text, trained_at timestamptz, updated_at timestamptz, changed_share float8,
            roles integer, calibration_error float8);
    unmeasured := CASE WHEN m.method = 'auto' AND m.documents > 0 THEN 'Too few entities have both a text and a triple to hold any out.'
                       ELSE 'Only the method auto, with documents, tries itself on held-out entities.' END;
    RETURN kgpredict._html_page('Model', name,
        concat(format('Trained by %s at %s, in %s s.', m.trained_by, kgpredict._shown_time(m.trained_at), round(m.seconds, 1)),
               ' Last updated at ' || kgpredict._shown_time(m.updated_at) || ', and changed by '
               || kgpredict._shown_share(m.changed_share) || ' in all. The accuracy is that of the training.'), concat(
        CASE WHEN m.held_out_entities > 0 THEN kgpredict._html_verdict(
            format('The ten best guesses for a new entity find %s of its triples. The commonest facts find %s.',
                   kgpredict._shown_share(m.held_out_recall), kgpredict._shown_share(m.baseline_recall)),
            format('Measured during training, on %s entities that were taken out of the graph.%s',
                   kgpredict._shown_count(m.held_out_entities),
                   CASE WHEN m.held_out_entities < 100 THEN ' That is few, so the figures are rough.' END),
            CASE WHEN m.held_out_recall > 1.1 * m.baseline_recall THEN 'good' ELSE 'warn' END)
        ELSE kgpredict._html_verdict('This model''s accuracy was not measured.',
                                     unmeasured || ' evaluate_links and evaluate_entities score a model on test data.', 'plain')
        END,
        kgpredict._html_tiles(
            'Entities', kgpredict._shown_count(m.entities), format('with %s documents', kgpredict._shown_count(m.documents)),
            'Triples', kgpredict._shown_count(m.triples), format('in %s relations', kgpredict._shown_count(m.relations)),
            'Recall at 10', kgpredict._shown_share(m.held_out_recall), 'baseline ' || kgpredict._shown_share(m.baseline_recall),
            'Precision at 10', kgpredict._shown_share(m.held_out_precision),
                'baseline ' || kgpredict._shown_share(m.baseline_precision),
            'Calibration error', kgpredict._shown_share(m.calibration_error), 'off the diagonal'),
        kgpredict._loss_section(workspace, name),
        kgpredict._calibration_section(workspace, name, unmeasured),
        kgpredict._accuracy_section(workspace, name, m.roles, max_rows, unmeasured),
        kgpredict._options_section(workspace, name)));
END $$;
COMMENT ON FUNCTION model_report IS 'a model as one HTML page: loss curve, calibration and accuracy by relation';
