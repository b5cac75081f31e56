SET search_path = public, kgpredict;
\pset format unaligned
\pset null NULL

-- The header names a new table's columns. Spaces go, except inside quotes and around a body.
SELECT * FROM import_csv('pg_temp.made', E'\uFEFF;Doc ID; Body ;\r\n\r\n0; 007 ; a text ;\r\n;;;\r\n1;" b";"two\nlines, ""quoted""";\r\n2;"";\r');
SELECT column_1, quote_nullable(doc_id) AS doc_id, to_json(body) AS body FROM made;

-- A quote inside a value is plain. With tabs, so is one that only starts it.
SELECT * FROM import_csv('pg_temp.tabs', E'a, b\tc\n5" disk\t"Weird Al" Yankovic\n"open\tx, y\n\\.\t\\N\n');
SELECT * FROM import_csv('pg_temp.tabs', E'"Heroes"\tz', '{"columns": ["a,_b", "c"], "quotes": false}');
TABLE tabs;

-- An existing table takes the rows by column name, in its own types.
CREATE TEMP TABLE typed (id serial, "Doc ID" integer, code varchar(3), fixed char(2), relevant boolean);
SELECT * FROM import_csv('Typed', E'Report of May\n\nRelevant|fixed|doc_id|code\nyes|ab|7|abc', '{"skip": 1}');
SELECT * FROM import_csv('typed', '8 no', '{"columns": ["Doc ID", "relevant"], "delimiter": " "}');
TABLE typed;

-- Names stay names.
SELECT * FROM import_csv('pg_temp."a; DROP TABLE typed"', E'"x"" text); --",%s\n1,2');
TABLE "a; DROP TABLE typed";

\set SHOW_CONTEXT never
SELECT import_csv('typed', E'code\nabcd');
SELECT import_csv('typed', E'code,colour\nabc,red');
SELECT import_csv('failed', E'a,b\n"1\n1",2\n3');
SELECT import_csv('failed', E'My graph\nhead\trelation\n1,2,3');
SELECT import_csv('failed', E'1\t2\t3', '{"columns": ["a", "b"]}');
SELECT import_csv('failed', E'a,b\n1,"cut short');
SELECT import_csv('failed', E'a,b\n"x \\"y\\"",2');
SELECT import_csv('failed', E'a,A\n1,2');
SELECT import_csv('failed', repeat('a,', 2000));
SELECT import_csv('failed', E'\n \n');
SELECT import_csv('failed', 'triples.csv');
SELECT import_csv('failed', 'a', '{"delimiter": "::"}');
SELECT import_csv('failed', NULL);
SELECT import_csv(NULL, E'a\n1');
SELECT to_regclass('failed');
