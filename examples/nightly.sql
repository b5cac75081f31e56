-- The whole loop as one procedure, on the tables of sample.sql:
--
--     inbox → propose → people judge → kgp.proposed_triples ───┐
--                                                              ├─→ triples, labels, documents → update_model
--     documents → trr_start → people judge → kgp.found_triples ┘
--
-- Run CALL nightly() from cron or pg_cron, outside a transaction block. Each step can be repeated, so after a failure
-- the next run picks up what is left. To use it on a graph of your own, change the table names and 'films'.

CREATE PROCEDURE nightly(retrain_at real DEFAULT 0.2) LANGUAGE plpgsql AS $$
DECLARE
    done record;
BEGIN
    -- 1. Write the day's judgements to our own tables, which stay the record of what is true.
    INSERT INTO triples (head, relation, tail)
    (SELECT head, relation, tail FROM kgp.proposed_triples WHERE model = 'films' AND accepted
     UNION SELECT head, relation, tail FROM kgp.found_triples WHERE NOT simulated)
    EXCEPT SELECT head, relation, tail FROM triples;

    DELETE FROM triples t USING kgp.proposed_triples p
    WHERE p.model = 'films' AND NOT p.accepted AND (p.head, p.relation, p.tail) = (t.head, t.relation, t.tail);

    -- 2. A document leaves the inbox once a triple from it is accepted, and brings a new entity's label along.
    WITH filed AS (
        DELETE FROM inbox i USING kgp.document_verdicts v
        WHERE v.model = 'films' AND v.doc_id = i.doc_id
          AND v.doc_id IN (SELECT doc_id FROM kgp.proposed_triples WHERE model = 'films' AND accepted)
        RETURNING i.doc_id, v.entity, i.label, i.body, v.verdict
    ), named AS (
        INSERT INTO labels (entity, label) SELECT entity, label FROM filed WHERE verdict = 'new' AND label IS NOT NULL
    )
    INSERT INTO documents (doc_id, entity, label, body) SELECT doc_id, entity, label, body FROM filed;
    COMMIT;

    -- 3. Tell the model. It takes only what it lacks, so the whole tables will do.
    IF EXISTS (SELECT FROM kgp.models WHERE model = 'films') THEN
        done := kgpredict.update_model('films', 'triples', 'documents', 'labels', remove_triples =>
            $q$SELECT head, relation, tail FROM kgp.proposed_triples WHERE model = 'films' AND NOT accepted$q$);
        RAISE NOTICE 'added % entities and % triples, removed %', done.added_entities, done.added_triples, done.removed_triples;
        COMMIT;
    END IF;

    -- 4. Train on the first night, and again when much has changed. Others go on predicting meanwhile.
    IF NOT EXISTS (SELECT FROM kgp.models WHERE model = 'films' AND changed_share < retrain_at) THEN
        done := kgpredict.train('films', 'triples', 'documents', 'labels', replace => true);
        RAISE NOTICE 'trained on % triples', done.triples;
        COMMIT;
    END IF;

    -- 5. Prepare tomorrow's work: proposals for the inbox, and the filed documents for each review of a relation.
    done := kgpredict.propose('films', 'inbox', '{"min_probability": 0.3}');
    RAISE NOTICE 'read % documents from the inbox', done.documents;
    PERFORM kgpredict.cal_add_documents(session, 'documents', $q$SELECT * FROM kgpredict.link_mentions('documents', 'labels')$q$)
    FROM kgp.cal_sessions WHERE kind = 'pairs';
END $$;

-- The procedure reads the workspace's views before its first training would make them.
SELECT kgpredict.create_workspace('kgp');
