-- How the experiments score a method. The functions read the tables of whichever graph is first on the search_path.

CREATE EXTENSION kgpredict;
SET check_function_bodies = off;

CREATE TABLE novelty (graph text, settings text, method text, accuracy real, type_i_error real, type_ii_error real,
                      novel_precision real, novel_recall real);
-- A row for each new entity, so that the report can give standard errors.
CREATE TABLE outcomes (graph text, settings text, method text, features text, entity text, triple_precision float8,
                       triple_recall float8, decisions integer);
CREATE TYPE proposal AS (entity text, direction text, relation text, other text);

-- An entity for which nothing is proposed scores zero.
CREATE FUNCTION score(proposals proposal[]) RETURNS TABLE (entity text, triple_precision float8, triple_recall float8)
LANGUAGE sql AS $$
    SELECT entity, coalesce(hits / proposed, 0), coalesce(hits / total, 0)
    FROM (SELECT entity, count(*) AS total FROM facts GROUP BY entity) t
    LEFT JOIN (SELECT entity, count(*) AS proposed, count(f.other)::float8 AS hits
               FROM unnest(proposals) p LEFT JOIN facts f USING (entity, direction, relation, other)
               GROUP BY entity) h USING (entity)
$$;

CREATE PROCEDURE record(settings text, method text, features text, proposals proposal[]) LANGUAGE sql AS $$
    INSERT INTO outcomes SELECT current_schema, settings, method, features, * FROM score(proposals)
$$;

-- TopN: the ten triples with the lowest loss, for the vector that an expression over new_entities gives.
CREATE PROCEDURE top_n(settings text, method text, model text, vector text) LANGUAGE plpgsql AS $$
DECLARE
    proposals proposal[];
BEGIN
    EXECUTE format('SELECT array_agg((n.entity, direction, relation, other)::proposal)
                    FROM new_entities n, kgpredict.rank_triples($1, %s, 10)', vector) INTO proposals USING model;
    CALL record(settings, method, 'Vanilla', proposals);
END $$;

-- Upper: knows the true relations, and takes from each the number of triples that gives the best F1.
CREATE PROCEDURE upper_bound(settings text, model text, features text, options jsonb) LANGUAGE sql AS $$
    WITH ranked AS MATERIALIZED (
        SELECT r.rank, (entity, r.direction, r.relation, r.other)::proposal AS proposal
        FROM (SELECT DISTINCT entity, direction, relation FROM facts) f JOIN new_entities USING (entity),
             kgpredict.rank_triples(model, kgpredict.embed(model, body), 10, f.relation, f.direction, options) r
    ), scored AS (
        SELECT n, s.* FROM generate_series(1, 10) n, score(ARRAY(SELECT proposal FROM ranked WHERE rank <= n)) s
    )
    INSERT INTO outcomes
    SELECT current_schema, settings, 'Upper', features, entity, triple_precision, triple_recall,
           10 * (SELECT count(DISTINCT (direction, relation)) FROM facts f WHERE f.entity = scored.entity)
    FROM scored
    WHERE n = (SELECT n FROM scored GROUP BY n
               ORDER BY avg(triple_precision) * avg(triple_recall) / (avg(triple_precision + triple_recall) + 1e-9) DESC LIMIT 1)
$$;

-- A simulated user in a session for each new entity of one fold, or of all. A text with no known word scores zero.
CREATE PROCEDURE feedback(settings text, method text, features text, model text, options jsonb, only_fold integer)
LANGUAGE plpgsql AS $$
DECLARE
    new record;
    session text := current_schema || '.session';
BEGIN
    FOR new IN SELECT * FROM new_entities WHERE fold = coalesce(only_fold, fold) LOOP
        IF kgpredict.embed(model, new.body) IS NULL THEN
            INSERT INTO outcomes VALUES (current_schema, settings, method, features, new.entity, 0, 0, NULL);
            CONTINUE;
        END IF;
        PERFORM kgpredict.feedback_start(session, model, new.entity, new.body, options);
        INSERT INTO outcomes
        SELECT current_schema, settings, method, features, new.entity, coalesce(triple_precision, 0), triple_recall, decisions
        FROM kgpredict.feedback_simulate(session, format('SELECT * FROM truth WHERE %L IN (head, tail)', new.entity));
        PERFORM kgpredict.drop_session(session);
        COMMIT;
    END LOOP;
END $$;

-- The paper fits the relation classifier for each new entity on all the others. Ten folds come close at a twentieth of the cost.
CREATE PROCEDURE paper_feedback(settings text, model text) LANGUAGE plpgsql AS $$
DECLARE
    run record;
BEGIN
    FOR fold IN 0 .. 9 LOOP
        PERFORM kgpredict.train_relations(model, format('SELECT * FROM new_entities WHERE fold <> %s', fold), 'truth');
        FOR run IN SELECT * FROM (VALUES ('UF', 'uf'), ('UF-s', 'uf_s')) v (method, variant),
                                 (VALUES ('Vanilla', false, false), ('BM', true, false), ('CO', false, true),
                                         ('BM+CO', true, true)) f (features, bm25, confidence) LOOP
            CALL feedback(settings, run.method, run.features, model,
                          jsonb_build_object('variant', run.variant, 'bm25', run.bm25, 'confidence', run.confidence,
                                             'm', 10, 'theta', 500), fold);
        END LOOP;
    END LOOP;
END $$;
