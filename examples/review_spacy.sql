-- A relation review on spaCy's named entities and dependency parse. Run it from the top of the repository, with a
-- python3 that has spaCy:  psql -f examples/review_spacy.sql
\ir review_texts.sql

CREATE TEMP TABLE mentions (doc_id integer, start_char integer, end_char integer, entity text, entity_type text);
CREATE TEMP TABLE tokens (doc_id integer, start_char integer, end_char integer, lemma text, pos text, dep text,
                          head_start_char integer);
\copy biographies TO PROGRAM 'python3 examples/review_spacy.py build/spacy' (FORMAT csv, ENCODING 'UTF8')
\copy mentions FROM 'build/spacy/mentions.csv' (FORMAT csv, ENCODING 'UTF8')
\copy tokens FROM 'build/spacy/tokens.csv' (FORMAT csv, ENCODING 'UTF8')

SELECT * FROM kgpredict.trr_start('parsed_births', 'biographies', 'mentions', 'born in', ARRAY['born'],
                                  head_type => 'PERSON', tail_type => 'GPE', tokens => 'tokens');
SELECT item, passages[1] FROM kgpredict.cal_next('parsed_births', 3);
SELECT kgpredict.drop_session('parsed_births');
