-- The tables and views that hold what a model proposed and what people taught it. They go by the model's name, so they
-- survive train(replace => true).

-- Keys can be longer than an index entry, so rows are indexed by this digest of them.
CREATE FUNCTION _key(VARIADIC parts text[]) RETURNS bytea STABLE PARALLEL SAFE
RETURN substring(sha256(convert_to(parts::text, 'UTF8')) FOR 16);
COMMENT ON FUNCTION _key IS 'internal: a digest of some keys';

CREATE FUNCTION _proposal_script() RETURNS text IMMUTABLE RETURN $script$

CREATE TABLE @.novelty_example_store (
    model text, detector text NOT NULL, position integer, body text NOT NULL, label text, is_novel boolean NOT NULL,
    PRIMARY KEY (model, position)
);
COMMENT ON TABLE @.novelty_example_store IS 'the examples last given to train_novelty';

CREATE TABLE @.relation_example_store (
    model text, position integer, body text NOT NULL, roles jsonb NOT NULL,
    PRIMARY KEY (model, position)
);
COMMENT ON TABLE @.relation_example_store IS 'the texts last given to train_relations, each with its entity''s relations';

CREATE TABLE @.verdict_store (
    model text, doc_key bytea, doc_id text NOT NULL, entity text, label text, verdict text NOT NULL,
    probability real, best_match text, similarity real, match_label text,
    proposed_at timestamptz NOT NULL DEFAULT statement_timestamp(),
    PRIMARY KEY (model, doc_key)
);
COMMENT ON TABLE @.verdict_store IS 'what propose made of each document; read it through document_verdicts';

CREATE TABLE @.proposal_store (
    model text, doc_key bytea, triple_key bytea, doc_id text NOT NULL,
    head text NOT NULL, relation text NOT NULL, tail text NOT NULL, head_label text, tail_label text,
    rank integer NOT NULL, probability real, evidence text,
    proposed_at timestamptz NOT NULL DEFAULT statement_timestamp(),
    PRIMARY KEY (model, doc_key, triple_key)
);
CREATE INDEX ON @.proposal_store (model, triple_key);
COMMENT ON TABLE @.proposal_store IS 'each document''s proposals; read them through proposed_triples';

CREATE TABLE @.triple_judgement_store (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    model text NOT NULL, triple_key bytea NOT NULL, head text NOT NULL, relation text NOT NULL, tail text NOT NULL,
    accepted boolean, reviewer text,
    judged_by text NOT NULL DEFAULT current_user,
    judged_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON @.triple_judgement_store (model, triple_key, id);
CREATE INDEX ON @.triple_judgement_store USING hash (head) WHERE NOT accepted;
CREATE INDEX ON @.triple_judgement_store USING hash (tail) WHERE NOT accepted;
COMMENT ON TABLE @.triple_judgement_store IS 'every call of judge_triple; the latest for a triple counts';

CREATE VIEW @.document_verdicts AS
SELECT model, doc_id, verdict, entity, label, probability, best_match, match_label, similarity, proposed_at
FROM @.verdict_store;
COMMENT ON VIEW @.document_verdicts IS 'whether each document is new, describes a known entity, or has too little text';

-- A judged triple shows as it was judged, whatever proposals a reviewer may add under its key.
CREATE VIEW @.proposed_triples AS
SELECT model, coalesce(j.head, p.head) AS head, coalesce(j.relation, p.relation) AS relation,
       coalesce(j.tail, p.tail) AS tail, p.head_label, p.tail_label, p.probability, p.evidence, p.doc_id, p.rank,
       p.proposed_at, j.accepted, coalesce(j.reviewer, j.judged_by) AS reviewer, j.judged_by, j.judged_at
FROM (SELECT DISTINCT ON (model, triple_key) * FROM @.proposal_store
      ORDER BY model, triple_key, probability DESC, doc_id) p
FULL JOIN (SELECT * FROM (SELECT DISTINCT ON (model, triple_key) * FROM @.triple_judgement_store
                          ORDER BY model, triple_key, id DESC) latest
           WHERE accepted IS NOT NULL) j USING (model, triple_key);
COMMENT ON VIEW @.proposed_triples IS 'each proposed or judged triple once; accepted is NULL until someone judges it';

$script$;
COMMENT ON FUNCTION _proposal_script IS 'internal: the statements that make a workspace''s proposal tables';

CREATE FUNCTION _proposal_grants() RETURNS TABLE (relation text, privileges text) IMMUTABLE
BEGIN ATOMIC
    VALUES ('triple_judgement_store', 'INSERT (model, triple_key, head, relation, tail, accepted, reviewer)');
END;
COMMENT ON FUNCTION _proposal_grants IS 'internal: what a reviewer may write in the proposal tables';
