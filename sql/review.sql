-- Total recall: review sessions over documents or entity pairs. docs/review.md is the manual.

CREATE FUNCTION cal_start(session text, documents text, query text, options jsonb DEFAULT '{}',
                          OUT items integer, OUT document_count integer, OUT seconds real)
AS 'MODULE_PATHNAME', 'kgp_cal_start' LANGUAGE c COST 1000000;
COMMENT ON FUNCTION cal_start IS 'starts a review that looks for every document on a topic';

CREATE FUNCTION trr_start(session text, documents text, mentions text, relation text, keywords text[],
                          head_type text DEFAULT NULL, tail_type text DEFAULT NULL, tokens text DEFAULT NULL,
                          options jsonb DEFAULT '{}', model text DEFAULT NULL,
                          OUT items integer, OUT document_count integer, OUT seconds real, OUT known integer)
AS 'MODULE_PATHNAME', 'kgp_trr_start' LANGUAGE c COST 1000000;
COMMENT ON FUNCTION trr_start IS 'starts a review that looks for every pair of entities in a relation; a model''s triples give it a head start';

CREATE FUNCTION cal_add_documents(session text, documents text, mentions text DEFAULT NULL, tokens text DEFAULT NULL,
                                  model text DEFAULT NULL, OUT added integer, OUT items integer, OUT reopened integer)
AS 'MODULE_PATHNAME', 'kgp_cal_add_documents' LANGUAGE c COST 1000000;
COMMENT ON FUNCTION cal_add_documents IS 'adds documents to a review; a rejected pair that occurs in them is open again, and a model renews the head start';

CREATE FUNCTION drop_session(session text, if_exists boolean DEFAULT false, force boolean DEFAULT false) RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_drop_session' LANGUAGE c COST 100000;
COMMENT ON FUNCTION drop_session IS 'deletes a session; one that holds people''s judgements takes force';

CREATE FUNCTION cal_next(session text, n integer DEFAULT NULL, reviewer text DEFAULT NULL)
RETURNS TABLE (item text, score real, passages text[], head text, tail text, head_label text, tail_label text,
               doc_ids text[], leased_until timestamptz)
AS 'MODULE_PATHNAME', 'kgp_cal_next' LANGUAGE c COST 100000 ROWS 10;
COMMENT ON FUNCTION cal_next IS 'leases the next items to a reviewer, best first; asking again gives the same ones';

CREATE FUNCTION cal_judge(session text, item text, relevant boolean, reviewer text DEFAULT NULL) RETURNS void
AS 'MODULE_PATHNAME', 'kgp_cal_judge' LANGUAGE c COST 10000;
COMMENT ON FUNCTION cal_judge IS 'records a judgement on any item, served or not; the latest counts';

CREATE FUNCTION cal_judge_many(session text, items text[], relevant boolean[], reviewer text DEFAULT NULL) RETURNS integer
AS 'MODULE_PATHNAME', 'kgp_cal_judge_many' LANGUAGE c COST 10000;
COMMENT ON FUNCTION cal_judge_many IS 'records many judgements, such as an earlier review''s, and returns how many';

CREATE FUNCTION cal_skip(session text, item text, reviewer text DEFAULT NULL) RETURNS void
AS 'MODULE_PATHNAME', 'kgp_cal_skip' LANGUAGE c COST 10000;
COMMENT ON FUNCTION cal_skip IS 'sets an item aside; until it is judged, the stopping test takes it for a missed one';

CREATE FUNCTION cal_undo(session text, item text DEFAULT NULL, reviewer text DEFAULT NULL) RETURNS text
AS 'MODULE_PATHNAME', 'kgp_cal_undo' LANGUAGE c COST 10000;
COMMENT ON FUNCTION cal_undo IS 'takes back an item''s latest judgement or skip, by default your own latest, and returns the item';

CREATE FUNCTION cal_add_pair(session text, head text, tail text, relevant boolean DEFAULT true,
                             reviewer text DEFAULT NULL) RETURNS text
AS 'MODULE_PATHNAME', 'kgp_cal_add_pair' LANGUAGE c COST 10000;
COMMENT ON FUNCTION cal_add_pair IS 'judges a pair by its ends, even one that is not among the items, and returns its item';

CREATE FUNCTION cal_add_keywords(session text, keywords text[]) RETURNS integer
AS 'MODULE_PATHNAME', 'kgp_cal_add_keywords' LANGUAGE c COST 10000;
COMMENT ON FUNCTION cal_add_keywords IS 'adds words or phrases to a session''s keywords, and returns how many were new';

CREATE FUNCTION cal_remove_keywords(session text, keywords text[]) RETURNS integer
AS 'MODULE_PATHNAME', 'kgp_cal_remove_keywords' LANGUAGE c COST 10000;
COMMENT ON FUNCTION cal_remove_keywords IS 'removes keywords, which are then not discovered again, and returns how many';

CREATE FUNCTION cal_status(session text, target_recall double precision DEFAULT 0.95,
                           OUT items integer, OUT judged integer, OUT relevant integer, OUT documents_read integer,
                           OUT can_stop boolean, OUT p_value double precision, OUT threshold double precision,
                           OUT knee_reached boolean, OUT unread integer, OUT waiting integer, OUT skipped integer,
                           OUT documents integer, OUT share_read real, OUT passages bigint, OUT passages_read bigint,
                           OUT advice text, OUT outside text)
AS 'MODULE_PATHNAME', 'kgp_cal_status' LANGUAGE c STABLE COST 100000;
COMMENT ON FUNCTION cal_status IS
    'progress, and whether to stop: can_stop errs at most 5% of the time if the ranker is no worse than chance; knee_reached has no guarantee';

CREATE FUNCTION cal_stopping_curve(session text, target_recall double precision DEFAULT 0.95, points integer DEFAULT 100)
RETURNS TABLE (judged integer, found integer, p_value double precision, threshold double precision)
AS 'MODULE_PATHNAME', 'kgp_cal_stopping_curve' LANGUAGE c STABLE COST 1000000 ROWS 100;
COMMENT ON FUNCTION cal_stopping_curve IS 'the stopping test at earlier points of a review, by the verdicts that count now';

CREATE FUNCTION cal_simulate(session text, truth text, budget integer DEFAULT NULL, options jsonb DEFAULT '{}',
                             OUT judged integer, OUT relevant integer, OUT total_relevant integer, OUT recall real,
                             OUT truth_outside integer, OUT rounds integer, OUT seconds real)
AS 'MODULE_PATHNAME', 'kgp_cal_simulate' LANGUAGE c COST 1000000;
COMMENT ON FUNCTION cal_simulate IS 'plays the reviewer from known answers, until all are found or the budget is spent';

CREATE FUNCTION cal_recall_at(session text, a double precision, b double precision, total_relevant integer DEFAULT NULL)
RETURNS double precision
AS 'MODULE_PATHNAME', 'kgp_cal_recall_at' LANGUAGE c STABLE COST 100000;
COMMENT ON FUNCTION cal_recall_at IS 'recall after a * R + b judgements, where R items are relevant';
