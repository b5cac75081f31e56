\set film random(10, 19)
SELECT judge_triple('steady', 'film' || :film, 'genre', 'western', :film % 2 = 0);
