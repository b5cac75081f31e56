-- cal_report, and a function for each of its sections. docs/reports.md is the manual.

CREATE FUNCTION _gain_section(workspace text, name text, items integer) RETURNS text STABLE
RETURN _html_section('Gain curve', _html_chart(_report_rows(workspace, name, $$
    WITH curve AS (SELECT judged, found, max(judged) OVER () AS last FROM @.cal_gain_curve WHERE session = $1)
    SELECT 'This review' AS series, false AS guide, judged AS x, found::float8 AS y FROM curve
    WHERE (last - judged) % (last / 400 + 1) = 0
    UNION ALL SELECT 'This review', false, 0, 0 FROM curve WHERE judged = last
    UNION ALL SELECT 'In random order', true, x, x * greatest(s.total_relevant, found) / greatest($2, last)
    FROM curve, @.review_store s, unnest(ARRAY[0, last]) x WHERE judged = last AND s.name = $1$$, items),
    'Items judged', 'count', 'Relevant items found', 'count'),
    'It flattens as the relevant items run out.', 'Nothing has been judged yet.', 'half');
COMMENT ON FUNCTION _gain_section IS 'internal: a review''s gain curve';

-- PL/pgSQL, because cal_stopping_curve comes later in the script.
CREATE FUNCTION _stopping_section(session text, target_recall double precision, has_test boolean) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN kgpredict._html_section('Stopping test', kgpredict._html_chart(
        (SELECT json_agg(json_build_object('series', series, 'guide', guide, 'x', judged, 'y', y))
         FROM kgpredict.cal_stopping_curve(session, target_recall),
              LATERAL (VALUES ('p-value', false, p_value), ('Threshold for stopping', true, threshold)) s (series, guide, y)),
        'Items judged', 'count', 'p-value', 'log'),
        format('Could recall still be below %s%%? Stop once the line is under the threshold.', (100 * target_recall)::numeric),
        CASE WHEN has_test THEN 'The test needs judgements on items served since the latest documents were added.'
             ELSE 'The strategy keyword_pool has no stopping test.' END, 'half');
END $$;
COMMENT ON FUNCTION _stopping_section IS 'internal: a review''s stopping test over time';

CREATE FUNCTION _reviewers_section(workspace text, name text) RETURNS text STABLE
RETURN _html_section('Reviewers', _html_table(_report_rows(workspace, name, $$
    SELECT CASE WHEN simulated THEN 'Simulation' ELSE reviewer END AS "Reviewer",
           json_build_object('text', kgpredict._shown_count(count(relevant)),
                             'bar', count(relevant) / greatest(sum(count(relevant)) OVER (), 1)) AS "Judged",
           count(*) FILTER (WHERE relevant) AS "Relevant", count(*) FILTER (WHERE relevant IS NULL) AS "Skipped",
           count(relevant) FILTER (WHERE judged_at > statement_timestamp() - interval '7 days') AS "Last 7 days",
           kgpredict._shown_time(max(judged_at)) AS "Latest answer"
    FROM @.cal_judgements WHERE session = $1 GROUP BY 1 ORDER BY count(*) DESC, 1$$)),
    'Each item counts for whoever answered it last.', 'Nobody has answered yet.');
COMMENT ON FUNCTION _reviewers_section IS 'internal: each reviewer''s progress';

CREATE FUNCTION _keywords_section(workspace text, name text) RETURNS text STABLE
RETURN _html_section('Keywords', _html_tags(_report_rows(workspace, name, $$
    SELECT title, json_agg(keyword ORDER BY added_at, keyword) AS tags
    FROM @.cal_keywords
    JOIN (VALUES (1, 'query', 'From the query'), (2, 'user', 'Given by people'), (3, 'discovered', 'Discovered in relevant items'))
         o (place, origin, title) USING (origin)
    WHERE session = $1 GROUP BY place, title ORDER BY place$$)),
    'If a wording that you expect is missing, add it before you stop.', 'There are none.');
COMMENT ON FUNCTION _keywords_section IS 'internal: a review''s keywords';

CREATE FUNCTION _found_section(workspace text, name text, of_pairs boolean, total integer, max_rows integer) RETURNS text
STABLE RETURN _html_section('What was found', _html_note(_report_limit(max_rows, total)) || _html_table(
    _report_rows(workspace, name, CASE WHEN of_pairs THEN $$
        SELECT coalesce(head_label, head) AS "Head", coalesce(tail_label, tail) AS "Tail",
               json_build_object('passage', passage) AS "Passage", doc_id AS "Document"
        FROM @.cal_judgements WHERE session = $1 AND relevant ORDER BY first_entry LIMIT $2::bigint$$
    ELSE $$
        SELECT j.doc_id AS "Document", left(d.body, 240) || CASE WHEN length(d.body) > 240 THEN '...' ELSE '' END AS "Opening"
        FROM (SELECT * FROM @.cal_judgements WHERE session = $1 AND relevant ORDER BY first_entry LIMIT $2::bigint) j
        JOIN @.review_store s ON s.name = $1
        JOIN @.review_documents d ON (d.session_id, d.doc_id) = (s.id, j.item) ORDER BY first_entry$$ END, max_rows)),
    'In the order of finding.', 'Nothing yet.');
COMMENT ON FUNCTION _found_section IS 'internal: the relevant documents or pairs';

CREATE FUNCTION cal_report(session text, target_recall double precision DEFAULT 0.95, max_rows integer DEFAULT 100)
RETURNS text LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    workspace text;
    name text;
    status record;
    review json;
    of_pairs boolean;
BEGIN
    SELECT * INTO workspace, name FROM kgpredict._locate(session, 'session', 'review_store');
    SELECT * INTO status FROM kgpredict.cal_status(session, target_recall);
    review := kgpredict._report_rows(workspace, name, $q$
        SELECT kind, total_relevant, simulated,
               format('Looking for every %s "%s%s"%s. Started by %s at %s.',
                      CASE kind WHEN 'pairs' THEN 'pair in the relation' ELSE 'document about' END,
                      coalesce(relation, left(query, 300)), CASE WHEN length(query) > 300 THEN '...' END,
                      concat(' from ' || head_types, ' to ' || tail_types),
                      started_by, kgpredict._shown_time(started_at)) AS aim
        FROM @.cal_sessions WHERE session = $1$q$) -> 0;
    of_pairs := review ->> 'kind' = 'pairs';
    RETURN kgpredict._html_page(CASE WHEN (review ->> 'simulated')::boolean THEN 'Simulated review' ELSE 'Review' END,
                                name, review ->> 'aim', concat(
        kgpredict._html_verdict(status.advice, concat(
            CASE WHEN status.p_value IS NOT NULL
                 THEN 'The test assumes that the items served were no less likely to be relevant than those left. ' END,
            'Not covered: ', lower(left(status.outside, 1)), substr(status.outside, 2)),
            CASE WHEN status.can_stop THEN 'good' ELSE 'warn' END),
        kgpredict._html_tiles(
            'Found', kgpredict._shown_count(status.relevant),
                coalesce('of ' || kgpredict._shown_count((review ->> 'total_relevant')::float8) || ' known answers',
                         'relevant ' || (review ->> 'kind')),
            'Judged', kgpredict._shown_count(status.judged),
                concat_ws(' of ', kgpredict._shown_share(status.judged::float8 / NULLIF(status.items, 0)),
                          kgpredict._shown_count(status.items) || ' ' || (review ->> 'kind')),
            'Documents read', CASE WHEN of_pairs THEN kgpredict._shown_count(status.documents_read) END,
                format('%s of %s', kgpredict._shown_share(status.share_read), kgpredict._shown_count(status.documents)),
            'Unread', kgpredict._shown_count(status.unread), format('and %s skipped', kgpredict._shown_count(status.skipped)),
            'p-value', kgpredict._shown_chance(status.p_value), 'stop below ' || kgpredict._shown_chance(status.threshold)),
        kgpredict._gain_section(workspace, name, status.items),
        kgpredict._stopping_section(session, target_recall, status.p_value IS NOT NULL),
        kgpredict._reviewers_section(workspace, name),
        kgpredict._keywords_section(workspace, name),
        kgpredict._found_section(workspace, name, of_pairs, status.relevant, max_rows)));
END $$;
COMMENT ON FUNCTION cal_report IS 'a review as one HTML page: gain curve, stopping test, reviewers, keywords and what was found';
