-- Finding and hiding names in text.

CREATE FUNCTION link_mentions(documents text, labels text, options jsonb DEFAULT '{}')
RETURNS TABLE (doc_id text, start_char integer, end_char integer, entity text, entity_type text, mention text)
AS 'MODULE_PATHNAME', 'kgp_link_mentions_in_source' LANGUAGE c STABLE COST 1000000 ROWS 10000;
COMMENT ON FUNCTION link_mentions IS 'finds the labels and aliases of entities in documents';

CREATE FUNCTION mask_label(body text, label text) RETURNS text
AS 'MODULE_PATHNAME', 'kgp_mask_label_in_text' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION mask_label IS 'replaces every word of the label in the text by "entity"';
