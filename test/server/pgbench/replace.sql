\set dim random(2, 40)
SELECT retrain(:dim);
