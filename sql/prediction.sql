-- Predicting the triples of an entity that is known only by its text.

CREATE FUNCTION predict_triples(model text, body text, k integer DEFAULT 10, label text DEFAULT NULL,
                                relation text DEFAULT NULL, direction text DEFAULT NULL,
                                min_probability double precision DEFAULT NULL)
RETURNS TABLE (rank integer, direction text, relation text, other text, label text, probability real, evidence text)
AS 'MODULE_PATHNAME', 'kgp_predict_triples' LANGUAGE c STABLE PARALLEL RESTRICTED COST 20000 ROWS 10;
COMMENT ON FUNCTION predict_triples IS 'the likeliest triples of the entity that a text describes';
