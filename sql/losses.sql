-- The losses of triples under a model's vectors. Lower is more plausible.

CREATE FUNCTION triple_loss(model text, head text, relation text, tail text, direction text DEFAULT 'out') RETURNS real
AS 'MODULE_PATHNAME', 'kgp_triple_loss' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 20;
COMMENT ON FUNCTION triple_loss IS 'one triple''s loss, asking for its tail (out) or its head (in)';

CREATE FUNCTION loss_row(model text, embedding kgvector, relation text, direction text DEFAULT 'out')
RETURNS TABLE (other text, loss real)
AS 'MODULE_PATHNAME', 'kgp_loss_row' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 10000 ROWS 10000;
COMMENT ON FUNCTION loss_row IS 'the loss of every entity as the other end of a vector''s relation';

CREATE FUNCTION loss_stats(model text, embedding kgvector)
RETURNS TABLE (relation text, direction text, mean real, variance real, min real, max real, quantiles real[],
               entropy real, skew real)
AS 'MODULE_PATHNAME', 'kgp_loss_stats' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 100000 ROWS 100;
COMMENT ON FUNCTION loss_stats IS 'the statistics of each of a vector''s loss rows';

CREATE FUNCTION rank_triples(model text, embedding kgvector, k integer DEFAULT 10, relation text DEFAULT NULL,
                             direction text DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (rank integer, direction text, relation text, other text, label text, loss real)
AS 'MODULE_PATHNAME', 'kgp_rank_triples_of_vector' LANGUAGE c STABLE PARALLEL RESTRICTED COST 50000 ROWS 10;
COMMENT ON FUNCTION rank_triples IS 'a vector''s triples with the lowest loss, optionally weighted by BM25 or frequency';

CREATE FUNCTION evaluate_links(model text, triples text, known text DEFAULT NULL,
                               OUT triples bigint, OUT skipped bigint, OUT mrr double precision,
                               OUT mean_rank double precision, OUT hits_at_1 double precision,
                               OUT hits_at_3 double precision, OUT hits_at_10 double precision, OUT protocol text)
AS 'MODULE_PATHNAME', 'kgp_evaluate_links_of_model' LANGUAGE c STABLE COST 1000000;
COMMENT ON FUNCTION evaluate_links IS 'filtered link prediction scores on test triples';
