\echo '== A simulated review of the relation "part of", in the glosses of places'
CREATE TABLE wordnet.places AS SELECT * FROM wordnet.labels WHERE entity_type = 'place';
CREATE TABLE wordnet.place_glosses AS
SELECT doc_id, label || ': ' || body AS body FROM wordnet.documents WHERE entity IN (SELECT entity FROM wordnet.places);
CREATE TABLE wordnet.place_mentions AS SELECT * FROM kgpredict.link_mentions('wordnet.place_glosses', 'wordnet.places');

SELECT items AS pairs, document_count AS documents
FROM kgpredict.trr_start('parts', 'wordnet.place_glosses', 'wordnet.place_mentions', 'part of', ARRAY['city', 'region']);
-- WordNet's own triples play the reviewer.
SELECT judged, relevant, total_relevant, round(seconds::numeric, 1) AS seconds
FROM kgpredict.cal_simulate('parts', 'wordnet.triples', budget => 3000);

SELECT judged, found, to_char(recall, '0.00') AS recall, repeat('#', (50 * recall)::integer) AS gain_curve
FROM kgp.cal_gain_curve WHERE session = 'parts' AND judged % 300 = 0 ORDER BY judged;
SELECT head_label, relation, tail_label, left(passage, 70) AS passage
FROM kgp.found_triples WHERE session = 'parts' ORDER BY md5(head || tail) LIMIT 5;
SELECT string_agg(keyword, ', ') AS discovered_keywords
FROM (SELECT keyword FROM kgp.cal_keywords WHERE session = 'parts' AND origin = 'discovered' ORDER BY added_at LIMIT 12) k;
