SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL

CREATE TEMP TABLE names (entity text, label text, entity_type text);
INSERT INTO names VALUES
    ('at', 'at', 'tool'), ('net', 'Net', 'tool'), ('server', 'Server', 'tool'), ('dotnet', '.NET', 'language'),
    ('cpp', 'C++', 'language'), ('ny', 'New York', 'place'), ('ny', 'NYC', NULL), ('nyt', 'The New York Times', 'paper'),
    ('york', 'York', 'place'), ('who', 'The Who', 'band'), ('who_org', 'WHO', 'agency'), ('louis', 'St. Louis', 'place'),
    ('paris_fr', 'Paris', 'place'), ('paris_fr', 'City of Light', 'place'), ('paris_tx', 'Paris', 'place'),
    ('aspirin', 'aspirin', 'drug'), ('zoe', 'Zoë', 'person'), ('tokyo', '東京', 'place'), ('nameless', NULL, NULL);
CREATE TEMP TABLE texts (doc_id int, body text);
CREATE TEMP VIEW links AS SELECT * FROM link_mentions('texts', 'names');

-- Letter case: a stop word is never linked, and a capital must be there for a reason other than the sentence's start.
INSERT INTO texts VALUES
    (1, 'Look at the net, then run Net on a server. Server logs say that the server ran Server.'),
    (2, 'Aspirin or ASPIRIN, said the WHO, who never heard The Who in nyc or new york.');
SELECT * FROM links;
SELECT doc_id, mention FROM link_mentions('texts', 'names', '{"case": "exact"}');
SELECT doc_id, mention FROM link_mentions('texts', 'names', '{"case": "ignore"}') WHERE doc_id = '1';

-- Overlap, punctuation and symbols
TRUNCATE texts;
INSERT INTO texts VALUES
    (1, 'She reads The New York Times in St Louis.'), (2, E'It is New. York is old. New\r\nYork is wrapped.'),
    (3, 'We use C++ and .NET, not C.'), (4, NULL), (5, '');
SELECT * FROM links;
SELECT mention FROM link_mentions('texts', 'names', '{"overlap": "all"}') WHERE doc_id = '1';

-- One label on two entities is linked only where the document settles it.
TRUNCATE texts;
INSERT INTO texts VALUES (1, 'We met in Paris.'), (2, 'We met in Paris, the City of Light.');
SELECT * FROM links;
SELECT doc_id, entity FROM link_mentions('texts', 'names', '{"ambiguity": "all"}');

-- Offsets count characters, whatever stands before.
TRUNCATE texts;
INSERT INTO texts VALUES (1, U&'\FEFF\+01F642 Москва, Zoe\0308 and Zo\00EB in 東京都');
SELECT start_char, end_char, entity, substr(body, start_char + 1, end_char - start_char) = mention AS agrees
FROM links JOIN texts ON texts.doc_id::text = links.doc_id;

SELECT * FROM link_mentions('texts', 'names', '{"case": "upper"}');
SELECT * FROM link_mentions('texts', 'texts');

SELECT mask_label('Joe Biden, or JOE, met Joey and Biden''s dog.', 'Joe Biden'), mask_label('a.b (c)', 'a.b (c'),
       mask_label(U&'Zoe\0308', 'Zoë'), mask_label('as is', NULL), mask_label(NULL, 'x');
