-- Predicting the triples of an entity that is known only by its text, and those that a known one lacks.

CREATE FUNCTION predict_triples(model text, body text, k integer DEFAULT 10, label text DEFAULT NULL,
                                relation text DEFAULT NULL, direction text DEFAULT NULL,
                                min_probability double precision DEFAULT NULL)
RETURNS TABLE (rank integer, direction text, relation text, other text, label text, probability real, evidence text)
AS 'MODULE_PATHNAME', 'kgp_predict_triples' LANGUAGE c STABLE PARALLEL RESTRICTED COST 20000 ROWS 10;
COMMENT ON FUNCTION predict_triples IS 'the likeliest triples of the entity that a text describes';

CREATE FUNCTION complete_entity(model text, entity text, k integer DEFAULT 10, body text DEFAULT NULL,
                                relation text DEFAULT NULL, direction text DEFAULT NULL,
                                min_probability double precision DEFAULT NULL)
RETURNS TABLE (rank integer, direction text, relation text, other text, label text, probability real, evidence text,
               head text, tail text)
AS 'MODULE_PATHNAME', 'kgp_complete_entity' LANGUAGE c STABLE PARALLEL RESTRICTED COST 20000 ROWS 10;
COMMENT ON FUNCTION complete_entity IS 'the likeliest triples that a known entity lacks, with or without a new text about it';

CREATE FUNCTION classify_novelty(model text, body text, label text DEFAULT NULL, OUT is_novel boolean,
                                 OUT probability real, OUT best_match text, OUT similarity real, OUT match_label text)
AS 'MODULE_PATHNAME', 'kgp_classify_novelty' LANGUAGE c STABLE PARALLEL RESTRICTED COST 10000;
COMMENT ON FUNCTION classify_novelty IS 'whether a text describes a new entity, and the known one that fits it best';

CREATE FUNCTION novelty_features(model text, body text, OUT mean real, OUT variance real, OUT min real, OUT max real,
                                 OUT quantiles real[], OUT entropy real, OUT skew real, OUT span real,
                                 OUT embedding kgvector)
AS 'MODULE_PATHNAME', 'kgp_novelty_features' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 10000;
COMMENT ON FUNCTION novelty_features IS 'the statistics of a text''s distances to the model''s documents, and its vector';

CREATE FUNCTION train_novelty(model text, examples text, options jsonb DEFAULT '{}', OUT examples integer,
                              OUT novel integer, OUT too_little_text integer, OUT accuracy_before real,
                              OUT accuracy real, OUT type_i_error real, OUT type_ii_error real,
                              OUT novel_precision real, OUT novel_recall real)
AS 'MODULE_PATHNAME', 'kgp_train_novelty' LANGUAGE c COST 1000000;
COMMENT ON FUNCTION train_novelty IS 'improves classify_novelty from examples, which replace any earlier ones';

CREATE FUNCTION propose(model text, documents text, options jsonb DEFAULT '{}', OUT documents bigint, OUT new bigint,
                        OUT known bigint, OUT too_little_text bigint, OUT triples bigint, OUT seconds real)
AS 'MODULE_PATHNAME', 'kgp_propose' LANGUAGE c COST 1000000;
COMMENT ON FUNCTION propose IS 'gives each document a verdict, and its new or known entity triples; see proposed_triples';

CREATE FUNCTION judge_triple(model text, head text, relation text, tail text, accepted boolean,
                             reviewer text DEFAULT NULL) RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_judge_triple' LANGUAGE c;
COMMENT ON FUNCTION judge_triple IS 'accepts or rejects a triple, or with NULL withdraws that; true if it was proposed';

CREATE FUNCTION evaluate_entities(model text, documents text, triples text, k integer DEFAULT 10,
                                  options jsonb DEFAULT '{}', OUT documents bigint, OUT already_known bigint,
                                  OUT without_truth bigint, OUT triple_precision double precision,
                                  OUT triple_recall double precision, OUT baseline_precision double precision,
                                  OUT baseline_recall double precision, OUT calibration_error double precision,
                                  OUT brier double precision)
AS 'MODULE_PATHNAME', 'kgp_evaluate_entities' LANGUAGE c STABLE COST 1000000;
COMMENT ON FUNCTION evaluate_entities IS 'scores predict_triples on new entities whose true triples are known';
