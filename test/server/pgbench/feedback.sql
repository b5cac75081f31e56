-- A session begins on whichever version is current, and must keep it while others replace the model.
SELECT nextval('numbers') AS n \gset
SELECT variant FROM feedback_start('feedback:n', 'm', 'asked:n', 'a western made by Blue Gate');
SELECT count(*) FROM (SELECT * FROM feedback_next('feedback:n') LIMIT 1) offer, feedback_choose('feedback:n', relation, direction);
SELECT drop_session('feedback:n', force => true);
