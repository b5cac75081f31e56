-- What a model saves in a relation review, for bench/review.sh. The model is trained on a part of the facts, and only the
-- other facts count.
SET check_function_bodies = off; -- the tables come later

-- The model gets a random share of the facts. Without a share, it gets the facts of a random half of the documents, and
-- the review is of the other half.
CREATE PROCEDURE split_facts(share float8, seed integer) LANGUAGE plpgsql AS $$
BEGIN
    DROP TABLE IF EXISTS reviewed, given;
    CREATE TEMP TABLE reviewed AS SELECT * FROM documents WHERE share IS NOT NULL OR hashtextextended(doc_id, seed) > 0;
    CREATE TEMP TABLE given AS
    SELECT * FROM truth WHERE (hashtextextended(head || relation || tail, seed) & 1023) < 1024 * share
    UNION
    SELECT truth.* FROM truth JOIN mentions h ON h.entity = head JOIN mentions t ON (t.entity, t.doc_id) = (tail, h.doc_id)
    WHERE h.doc_id NOT IN (SELECT doc_id FROM reviewed);
    -- A head start does not use the vectors.
    PERFORM kgpredict.train('given', 'given', method => 'transe', options => '{"epochs": 1}', replace => true);
END $$;

-- Judgements until 90% of the facts that the model lacks are found: all of them, and those not on the model's own facts.
CREATE FUNCTION effort(name text, model text, options jsonb, OUT judgements integer, OUT on_other_pairs integer)
LANGUAGE plpgsql AS $$
DECLARE
    answers jsonb := (SELECT jsonb_object_agg((head, tail)::text, (head, relation, tail) IN (TABLE given))
                      FROM truth WHERE relation = name);
    needed integer;
    batch text[];
    served text[] := '{}';
    hits integer := 0;
BEGIN
    PERFORM kgpredict.trr_start('s', 'reviewed', 'SELECT mentions.* FROM mentions JOIN reviewed USING (doc_id)', relation,
                                label || (string_to_array(aliases, '|'))[1:4], head_type, tail_type, NULL, options, model)
    FROM relations WHERE relation = name;
    SELECT ceil(0.9 * total_relevant) INTO needed FROM kgpredict.cal_simulate(
        's', format('SELECT * FROM (TABLE truth EXCEPT TABLE given) t WHERE relation = %L', name), 0);
    WHILE hits < needed LOOP
        batch := ARRAY(SELECT item FROM kgpredict.cal_next('s', greatest(10, cardinality(served) / 10)));
        PERFORM kgpredict.cal_judge_many('s', array_agg(item), array_agg(answers ? item)) FROM unnest(batch) item;
        hits := hits + (SELECT count(*) FROM unnest(batch) item WHERE answers -> item = 'false');
        served := served || batch;
    END LOOP;
    SELECT count(*), count(*) FILTER (WHERE answers -> item IS DISTINCT FROM 'true') INTO judgements, on_other_pairs
    FROM unnest(served[:(SELECT n FROM unnest(served) WITH ORDINALITY s (item, n) WHERE answers -> item = 'false'
                         ORDER BY n OFFSET needed - 1 LIMIT 1)]) item;
    PERFORM kgpredict.drop_session('s', force => true);
END $$;

-- Geometric means over relations and seeds, and on how many the model saves judgements on other pairs than its own.
CREATE FUNCTION measure_head_start(names text[], share float8, seeds integer[]) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    seed integer;
BEGIN
    CREATE TEMP TABLE efforts (alone float8, alone_on_others float8, examples_only float8, with_model float8) ON COMMIT DROP;
    FOREACH seed IN ARRAY seeds LOOP
        CALL split_facts(share, seed);
        INSERT INTO efforts
        SELECT alone.*, examples.judgements, whole.judgements
        FROM unnest(chosen_relations(names)) name, effort(name, NULL, '{}') alone,
             effort(name, 'given', '{"without": "graph"}') examples, effort(name, 'given', '{}') whole;
    END LOOP;
    RETURN (SELECT format('%s | no model %s, on other pairs %s | without graph %s | model %s | fewer on %s of %s',
                          coalesce(100 * share || '% of the facts', 'other documents'), round(exp(avg(ln(alone)))),
                          round(exp(avg(ln(alone_on_others)))), round(exp(avg(ln(examples_only)))),
                          round(exp(avg(ln(with_model)))), count(*) FILTER (WHERE with_model < alone_on_others), count(*))
            FROM efforts);
END $$;
