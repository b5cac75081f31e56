-- The measurements of bench/review.sh. Most of these functions start a session, play the reviewer and drop the session.
SET check_function_bodies = off; -- the tables come later

-- Through cal_next and cal_judge_many up to 95% recall, and returns the judgements that it took. n is the batch, or NULL
-- for the strategy's own.
CREATE FUNCTION play_topic(session text, name text, n integer) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    answers jsonb := (SELECT jsonb_object_agg(doc_id, true) FROM qrels WHERE topic = name);
    needed integer := (SELECT ceil(0.95 * count(*)) FROM qrels WHERE topic = name);
    items text[]; verdicts boolean[]; so_far boolean[] := '{}';
BEGIN
    WHILE cardinality(array_positions(so_far, true)) < needed LOOP
        SELECT array_agg(item), array_agg(answers ? item) INTO items, verdicts FROM kgpredict.cal_next(session, n);
        PERFORM kgpredict.cal_judge_many(session, items, verdicts);
        so_far := so_far || verdicts;
    END LOOP;
    RETURN (array_positions(so_far, true))[needed];
END $$;

CREATE FUNCTION review_topic(name text, options jsonb) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    judgements integer;
BEGIN
    PERFORM kgpredict.cal_start('s', 'documents', query, options) FROM topics WHERE topic = name;
    judgements := play_topic('s', name, NULL);
    PERFORM kgpredict.drop_session('s', force => true);
    RETURN format('%s | kgpredict %s | %s to 95%%', name, options, judgements);
END $$;

-- Where each stopping rule would end the review, and at what recall.
CREATE FUNCTION stop_topic(name text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    answers jsonb := (SELECT jsonb_object_agg(doc_id, true) FROM qrels WHERE topic = name);
    total numeric := (SELECT count(*) FROM qrels WHERE topic = name);
    status record; here text; knee text; test text;
BEGIN
    PERFORM kgpredict.cal_start('s', 'documents', query) FROM topics WHERE topic = name;
    WHILE test IS NULL LOOP
        PERFORM kgpredict.cal_judge_many('s', array_agg(item), array_agg(answers ? item)) FROM kgpredict.cal_next('s');
        status := kgpredict.cal_status('s');
        here := format('after %s%% at recall %s', round(100 * status.share_read), round(status.relevant / total, 3));
        knee := coalesce(knee, CASE WHEN status.knee_reached THEN here END);
        test := CASE WHEN status.can_stop THEN here END;
    END LOOP;
    PERFORM kgpredict.drop_session('s', force => true);
    RETURN format('%s | can_stop %s | knee %s', name, test, coalesce(knee, 'later'));
END $$;

-- Recall after 2R + 100 and 4R + 1,000 judgements, and the shares read by then. The keywords are the relation's label and
-- its first four aliases. Few of those occur as whole phrases, so a keyword pool gets their words.
CREATE FUNCTION review_relation(name text, options jsonb, tokens text)
RETURNS TABLE (effort text, recall numeric, passages numeric, all_passages numeric, documents numeric) LANGUAGE plpgsql AS $$
DECLARE
    answers text := format('SELECT head, tail FROM truth WHERE relation = %L', name);
    keywords text[] := (SELECT label || (string_to_array(aliases, '|'))[1:4] FROM relations WHERE relation = name);
    total integer; budget integer;
BEGIN
    IF options ->> 'strategy' = 'keyword_pool' THEN
        keywords := ARRAY(SELECT word FROM regexp_split_to_table(array_to_string(keywords, ' '), '\W+') word
                          WHERE ts_lexize('english_stem', word) <> '{}');
    END IF;
    PERFORM kgpredict.trr_start('s', 'documents', 'mentions', label, keywords, head_type, tail_type, tokens, options)
    FROM relations WHERE relation = name;
    SELECT total_relevant INTO total FROM kgpredict.cal_simulate('s', answers, 0);
    FOR effort, budget IN VALUES ('2R + 100', 2 * total + 100), ('4R + 1000', 2 * total + 900) LOOP
        SELECT s.recall INTO recall FROM kgpredict.cal_simulate('s', answers, budget) s;
        SELECT s.passages_read::numeric / s.passages, s.passages_read::numeric / (r.passages + r.passages_outside), s.share_read
        INTO passages, all_passages, documents FROM kgpredict.cal_status('s') s, kgp.review_store r;
        RETURN NEXT;
    END LOOP;
    PERFORM kgpredict.drop_session('s');
END $$;

-- Without names, the six commonest.
CREATE FUNCTION chosen_relations(names text[]) RETURNS text[] LANGUAGE sql AS $$
    SELECT coalesce(names, ARRAY(SELECT relation FROM truth GROUP BY 1 ORDER BY count(*) DESC LIMIT 6))
$$;

-- Means over relations.
CREATE FUNCTION review_relations(names text[], options jsonb, tokens text) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT format('%s%s | %s | recall %s | passages %s%%, of all types %s%% | documents %s%%', options, ' with ' || tokens,
                  effort, round(avg(recall), 3), round(100 * avg(passages), 1), round(100 * avg(all_passages), 2),
                  round(100 * avg(documents)))
    FROM unnest(chosen_relations(names)) name, review_relation(name, options, tokens)
    GROUP BY effort ORDER BY effort
$$;
