\set n random(1, 1000000)
SELECT changed FROM update_model(CASE WHEN :n % 4 = 0 THEN 'steady' ELSE 'm' END,
                                 'SELECT ''new:n'' AS head, ''genre'' AS relation, ''western'' AS tail',
                                 'SELECT ''new:n'' AS entity, ''a western about word:n'' AS body');
