-- A relation review that needs nothing but a table of names:  psql -f examples/review_linked.sql
\ir review_texts.sql

CREATE TEMP TABLE names AS
SELECT label AS entity, label, 'person' AS entity_type
FROM unnest(ARRAY['Ada Lovelace', 'Luigi Menabrea', 'Marie Curie', 'Charles Darwin', 'Emmy Noether', 'Alan Turing']) label
UNION ALL
SELECT label, label, 'place'
FROM unnest('{London,Turin,Paris,Warsaw,Shrewsbury,Edinburgh,Cambridge,Erlangen,Göttingen,Wilmslow}'::text[]) label;
CREATE TEMP TABLE mentions AS SELECT * FROM kgpredict.link_mentions('biographies', 'names');

SELECT * FROM kgpredict.trr_start('births', 'biographies', 'mentions', 'born in', ARRAY['born', 'native of'],
                                  head_type => 'person', tail_type => 'place');

-- A person reads the passages and answers. Here a list does.
SELECT item, passages[1] FROM kgpredict.cal_next('births', 5);
SELECT kgpredict.cal_judge_many('births', array_agg(item), array_agg((head, tail) IN (
           ('Ada Lovelace', 'London'), ('Marie Curie', 'Warsaw'), ('Charles Darwin', 'Shrewsbury'), ('Emmy Noether', 'Erlangen'))))
FROM kgpredict.cal_next('births', 5);

SELECT head, relation, tail, passage FROM kgp.found_triples WHERE session = 'births';
SELECT judged, relevant, advice FROM kgpredict.cal_status('births');
SELECT kgpredict.drop_session('births', force => true);
