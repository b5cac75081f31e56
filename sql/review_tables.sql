-- The tables and views that hold review sessions. docs/review-reference.md describes them.

CREATE FUNCTION _review_script() RETURNS text IMMUTABLE RETURN $script$

-- No foreign keys: ON DELETE CASCADE would let whoever may delete a session's row erase its judgements.
CREATE TABLE @.review_store (
    name text PRIMARY KEY,
    id integer NOT NULL GENERATED ALWAYS AS IDENTITY UNIQUE,
    token uuid NOT NULL DEFAULT gen_random_uuid(),
    corpus uuid NOT NULL DEFAULT gen_random_uuid(),
    edition integer NOT NULL DEFAULT 0,
    query text,
    relation text,
    head_types text[] NOT NULL,
    tail_types text[] NOT NULL,
    options jsonb NOT NULL,
    items integer NOT NULL DEFAULT 0,
    known integer NOT NULL DEFAULT 0,
    documents integer NOT NULL DEFAULT 0,
    passages bigint NOT NULL DEFAULT 0,
    passages_outside bigint NOT NULL DEFAULT 0,
    total_relevant integer,
    started_by text NOT NULL DEFAULT current_user,
    started_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    CHECK ((query IS NULL) <> (relation IS NULL))
);
COMMENT ON TABLE @.review_store IS 'a row for each review session; every writer changes its token, and new documents its corpus';

-- Compressing a short text would take longer than all the rest of starting a session.
CREATE TABLE @.review_documents (
    session_id integer, position integer, doc_id text COLLATE "C" NOT NULL, body text,
    PRIMARY KEY (session_id, position), UNIQUE (session_id, doc_id)
) WITH (toast_tuple_target = 8160);
COMMENT ON TABLE @.review_documents IS 'each review session''s copy of its documents';

CREATE TABLE @.review_mentions (
    session_id integer, document integer, number integer, start_char integer NOT NULL, end_char integer NOT NULL,
    entity text COLLATE "C" NOT NULL, entity_type text COLLATE "C",
    PRIMARY KEY (session_id, document, number)
);
COMMENT ON TABLE @.review_mentions IS 'the mentions in the documents of relation reviews';

CREATE TABLE @.review_tokens (
    session_id integer, document integer, number integer, start_char integer NOT NULL, end_char integer NOT NULL,
    head_start_char integer, lemma text, pos text, dep text,
    PRIMARY KEY (session_id, document, number)
);
COMMENT ON TABLE @.review_tokens IS 'a parser''s tokens for the documents of relation reviews';

CREATE TABLE @.review_triples (
    session_id integer, number integer, head text NOT NULL, relation text, tail text NOT NULL,
    PRIMARY KEY (session_id, number)
);
COMMENT ON TABLE @.review_triples IS 'a relation review''s copy of a model''s triples; a NULL relation is the one under review';

CREATE TABLE @.review_arrays (
    session_id integer, name text COLLATE "C", total bigint NOT NULL, start bigint, bytes bytea NOT NULL,
    PRIMARY KEY (session_id, name, start)
);
ALTER TABLE @.review_arrays ALTER bytes SET STORAGE plain;
COMMENT ON TABLE @.review_arrays IS 'the features of large review sessions; without them, each connection makes its own from the documents';

CREATE TABLE @.review_log (
    session_id integer,
    id bigint GENERATED ALWAYS AS IDENTITY,
    item text COLLATE "C" NOT NULL,
    action text NOT NULL CHECK (action IN ('serve', 'release', 'judge', 'simulate', 'undo', 'reopen', 'extend')),
    verdict text CHECK (verdict IN ('relevant', 'irrelevant', 'skipped')),
    undoes bigint,
    score real,
    reviewer text NOT NULL,
    role text NOT NULL DEFAULT current_user,
    logged_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (session_id, id)
);
COMMENT ON TABLE @.review_log IS 'all that was served and judged, only ever added to; read it through cal_history';

CREATE TABLE @.review_passages (
    session_id integer, item text COLLATE "C", edition integer, rank integer,
    head text NOT NULL, tail text NOT NULL, head_label text, tail_label text, doc_id text COLLATE "C", passage text,
    stored_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (session_id, item, edition, rank)
);
COMMENT ON TABLE @.review_passages IS 'the evidence for each pair that was served or judged; an added pair has no doc_id';

CREATE TABLE @.review_keywords (
    session_id integer,
    id bigint GENERATED ALWAYS AS IDENTITY,
    keyword text NOT NULL,
    origin text NOT NULL CHECK (origin IN ('query', 'user', 'discovered')),
    removed boolean NOT NULL DEFAULT false,
    judged_before integer,
    added_by text NOT NULL DEFAULT current_user,
    added_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (session_id, id)
);
COMMENT ON TABLE @.review_keywords IS 'the keywords of each review session; read them through cal_keywords';

CREATE VIEW @.cal_history AS
SELECT s.name AS session, l.id AS entry, l.item, l.action, l.verdict, l.undoes, l.score, l.reviewer, l.role, l.logged_at
FROM @.review_store s JOIN @.review_log l ON l.session_id = s.id;
COMMENT ON VIEW @.cal_history IS 'every lease, judgement, changed mind and undo, in order of entry';

-- A judgement keeps the evidence that it was made on. Otherwise one reviewer could change what another had confirmed.
CREATE VIEW @.cal_judgements AS
SELECT s.name AS session, l.item, l.verdict, NULLIF(l.verdict, 'skipped') = 'relevant' AS relevant,
       p.head, p.head_label, s.relation, p.tail, p.tail_label,
       CASE WHEN s.relation IS NULL THEN l.item ELSE p.doc_id END AS doc_id, p.passage,
       l.action = 'simulate' AS simulated, l.reviewer, l.role, l.logged_at AS judged_at, l.first_entry
FROM @.review_store s
CROSS JOIN LATERAL (
    SELECT DISTINCT ON (item) *, min(id) FILTER (WHERE verdict <> 'skipped') OVER (PARTITION BY item) AS first_entry
    FROM @.review_log WHERE session_id = s.id AND action IN ('judge', 'simulate', 'undo', 'reopen')
    ORDER BY item, id DESC) l
LEFT JOIN LATERAL (
    SELECT * FROM @.review_passages WHERE session_id = s.id AND item = l.item AND s.relation IS NOT NULL
    ORDER BY stored_at > l.logged_at, edition DESC, rank LIMIT 1) p ON true
WHERE l.verdict IS NOT NULL;
COMMENT ON VIEW @.cal_judgements IS 'the verdict that counts for each judged or skipped item, who gave it and when';

CREATE VIEW @.cal_gain_curve AS
SELECT s.name AS session, j.judged::integer, j.found::integer, j.found::real / NULLIF(s.total_relevant, 0)::real AS recall,
       j.item, j.relevant, j.judged_at
FROM @.review_store s
CROSS JOIN LATERAL (
    SELECT count(*) OVER so_far AS judged, count(*) FILTER (WHERE relevant) OVER so_far AS found, item, relevant, judged_at
    FROM @.cal_judgements WHERE session = s.name AND relevant IS NOT NULL WINDOW so_far AS (ORDER BY first_entry)) j;
COMMENT ON VIEW @.cal_gain_curve IS 'the relevant items found after each judgement; recall is known after a simulation';

CREATE VIEW @.found_triples AS
SELECT session, head, relation, tail, head_label, tail_label, doc_id, passage, simulated, reviewer, role, judged_at
FROM @.cal_judgements WHERE relevant AND head IS NOT NULL;
COMMENT ON VIEW @.found_triples IS 'the pairs judged relevant, as triples, each with its best passage';

CREATE VIEW @.cal_keywords AS
SELECT s.name AS session, k.keyword, k.origin, k.judged_before, k.added_by, k.added_at
FROM @.review_store s JOIN @.review_keywords k ON k.session_id = s.id
WHERE NOT k.removed;
COMMENT ON VIEW @.cal_keywords IS 'each session''s keywords: from its query, from a user, or discovered in relevant items';

CREATE VIEW @.cal_sessions AS
SELECT s.name AS session, CASE WHEN s.relation IS NULL THEN 'documents' ELSE 'pairs' END AS kind, s.query, s.relation,
       NULLIF(array_to_string(s.head_types, ', '), '') AS head_types,
       NULLIF(array_to_string(s.tail_types, ', '), '') AS tail_types,
       s.options ->> 'strategy' AS strategy, s.documents, s.items, s.known, j.judged, j.relevant, j.skipped, j.simulated,
       s.total_relevant, s.options::text, s.started_by, s.started_at, j.last_judged_at
FROM @.review_store s
CROSS JOIN LATERAL (
    SELECT count(relevant)::integer AS judged, count(*) FILTER (WHERE relevant)::integer AS relevant,
           count(*) FILTER (WHERE relevant IS NULL)::integer AS skipped,
           coalesce(bool_or(simulated), false) AS simulated, max(judged_at) AS last_judged_at
    FROM @.cal_judgements WHERE session = s.name) j;
COMMENT ON VIEW @.cal_sessions IS 'the review sessions in this workspace, and how far each has come';

$script$;
COMMENT ON FUNCTION _review_script IS 'internal: the statements that make a workspace''s review tables';

-- The token is there to be locked. Ids, roles and times come from their defaults.
CREATE FUNCTION _review_grants() RETURNS TABLE (relation text, privileges text) IMMUTABLE
BEGIN ATOMIC
    VALUES ('review_store', 'UPDATE (token)'),
           ('review_log', 'INSERT (session_id, item, action, verdict, undoes, score, reviewer)'),
           ('review_passages', 'INSERT (session_id, item, edition, rank, head, tail, head_label, tail_label, doc_id, passage)'),
           ('review_keywords', 'INSERT (session_id, keyword, origin, judged_before), UPDATE (origin, removed, judged_before)');
END;
COMMENT ON FUNCTION _review_grants IS 'internal: what a reviewer may write in the review tables';
