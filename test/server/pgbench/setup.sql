-- Each training gives the model another dimension, and names every entity after it. An answer that mixed two versions
-- would therefore disagree with the model's row.
SELECT create_workspace('kgp');
CREATE VIEW few_triples AS SELECT * FROM films.triples WHERE head < 'film2';
CREATE VIEW few_documents AS SELECT * FROM films.documents WHERE entity < 'film2';
CREATE FUNCTION retrain(dim integer) RETURNS text RETURN (
    SELECT model FROM train('m', format('SELECT %1$s || head AS head, relation, %1$s || tail AS tail FROM few_triples', quote_literal(dim || ':')),
                            format('SELECT %L || entity AS entity, body FROM few_documents', dim || ':'),
                            method => CASE dim % 4 WHEN 0 THEN 'auto' ELSE 'kade' END,
                            options => jsonb_build_object('dim', dim, 'epochs', 1), replace => true));

CREATE FUNCTION check_answers() RETURNS void LANGUAGE plpgsql STABLE AS $$
DECLARE
    m kgp.models := (SELECT models FROM kgp.models WHERE model = 'm');
    vector kgvector := embed('m', 'a western made by Blue Gate');
BEGIN
    ASSERT kgvector_dims(vector) = m.dim, 'the text model is of another version';
    ASSERT (SELECT bool_and(other IN (SELECT entity FROM kgp.entity_embeddings WHERE model = 'm'))
            FROM predict_triples('m', 'a western made by Blue Gate')), 'the predictions are of another version';
    ASSERT ARRAY(SELECT other FROM loss_row('m', vector, 'genre') ORDER BY 1)
         = ARRAY(SELECT entity FROM kgp.entity_embeddings WHERE model = 'm' AND entity_embedding(model, entity) = embedding ORDER BY 1)
       AND (SELECT count(*) FROM loss_row('m', vector, 'genre')) = m.entities, 'the vectors are of another version';
END $$;

CREATE SEQUENCE numbers;
CREATE TABLE served (item text, client integer);
SELECT FROM retrain(4), train('steady', 'few_triples', 'few_documents', options => '{"dim": 4, "epochs": 1}');
SELECT FROM cal_start('review', 'SELECT n AS doc_id, concat_ws('' '', ''w'' || n % 7, ''x'' || n % 31) AS body
                                             FROM generate_series(1, 3000) n', 'w1');
