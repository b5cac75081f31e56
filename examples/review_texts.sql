-- The few documents that the two relation examples review.
CREATE TEMP TABLE biographies (doc_id, body) AS VALUES
    (1, 'Ada Lovelace was born in London. She later read a paper that Luigi Menabrea had written after a visit to Turin.'),
    (2, 'Marie Curie worked in Paris for most of her life. She was born in Warsaw.'),
    (3, 'Charles Darwin, who was born in Shrewsbury, studied in Edinburgh and Cambridge.'),
    (4, 'Emmy Noether, a native of Erlangen, taught in Göttingen.'),
    (5, 'Alan Turing studied in Cambridge and died in Wilmslow.');
