CREATE EXTENSION kgpredict;

-- Every function, type, operator and view says what it is for.
SELECT pg_describe_object(classid, objid, 0) AS without_comment
FROM pg_depend
WHERE refobjid = (SELECT oid FROM pg_extension WHERE extname = 'kgpredict') AND deptype = 'e'
  AND classid::regclass::text IN ('pg_proc', 'pg_class', 'pg_operator', 'pg_opclass', 'pg_type')
  AND objid NOT IN (SELECT oid FROM pg_type WHERE typcategory IN ('A', 'C'))
  AND NOT EXISTS (SELECT FROM pg_description WHERE (classoid, objoid) = (classid, objid));

SELECT count(*) AS security_definers FROM pg_proc WHERE pronamespace = 'kgpredict'::regnamespace AND prosecdef;
