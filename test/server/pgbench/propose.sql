\set n random(1, 20)
SELECT triples FROM propose('steady', 'SELECT :n AS doc_id, ''a western by Blue Gate'' AS body');
