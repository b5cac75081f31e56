-- The kgvector type: pgvector's forms and operator meanings, under a name that can live beside it.

CREATE TYPE kgvector;

CREATE FUNCTION kgvector_in(cstring, oid, integer) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_in(cstring, oid, integer) IS 'text input';

CREATE FUNCTION kgvector_out(kgvector) RETURNS cstring
AS 'MODULE_PATHNAME', 'kgp_vector_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_out(kgvector) IS 'text output';

CREATE FUNCTION kgvector_recv(internal, oid, integer) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_receive' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_recv(internal, oid, integer) IS 'binary input';

CREATE FUNCTION kgvector_send(kgvector) RETURNS bytea
AS 'MODULE_PATHNAME', 'kgp_vector_send' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_send(kgvector) IS 'binary output';

CREATE FUNCTION kgvector_typmod_in(cstring[]) RETURNS integer
AS 'MODULE_PATHNAME', 'kgp_vector_typmod_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_typmod_in(cstring[]) IS 'reads the n of kgvector(n)';

CREATE TYPE kgvector (
    INPUT = kgvector_in, OUTPUT = kgvector_out, RECEIVE = kgvector_recv, SEND = kgvector_send,
    TYPMOD_IN = kgvector_typmod_in, STORAGE = external
);
COMMENT ON TYPE kgvector IS 'a vector of 1 to 16,000 finite reals, written [1,2,3]';

-- Casts

CREATE FUNCTION kgvector(kgvector, integer, boolean) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_coerce' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector(kgvector, integer, boolean) IS 'checks the number of dimensions';
CREATE CAST (kgvector AS kgvector) WITH FUNCTION kgvector(kgvector, integer, boolean) AS IMPLICIT;

CREATE FUNCTION kgvector(integer[], integer, boolean) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_from_array' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector(integer[], integer, boolean) IS 'casts an array';
CREATE CAST (integer[] AS kgvector) WITH FUNCTION kgvector(integer[], integer, boolean) AS ASSIGNMENT;

CREATE FUNCTION kgvector(real[], integer, boolean) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_from_array' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector(real[], integer, boolean) IS 'casts an array';
CREATE CAST (real[] AS kgvector) WITH FUNCTION kgvector(real[], integer, boolean) AS ASSIGNMENT;

CREATE FUNCTION kgvector(double precision[], integer, boolean) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_from_array' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector(double precision[], integer, boolean) IS 'casts an array';
CREATE CAST (double precision[] AS kgvector) WITH FUNCTION kgvector(double precision[], integer, boolean) AS ASSIGNMENT;

CREATE FUNCTION kgvector(numeric[], integer, boolean) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_from_array' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector(numeric[], integer, boolean) IS 'casts an array';
CREATE CAST (numeric[] AS kgvector) WITH FUNCTION kgvector(numeric[], integer, boolean) AS ASSIGNMENT;

CREATE FUNCTION kgvector_to_real_array(kgvector) RETURNS real[]
AS 'MODULE_PATHNAME', 'kgp_vector_to_array' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_to_real_array(kgvector) IS 'casts to an array';
CREATE CAST (kgvector AS real[]) WITH FUNCTION kgvector_to_real_array AS ASSIGNMENT;

CREATE FUNCTION kgvector_to_double_array(kgvector) RETURNS double precision[]
IMMUTABLE STRICT PARALLEL SAFE RETURN $1::real[]::double precision[];
COMMENT ON FUNCTION kgvector_to_double_array IS 'casts to an array';
CREATE CAST (kgvector AS double precision[]) WITH FUNCTION kgvector_to_double_array AS ASSIGNMENT;

-- Measures and arithmetic

CREATE FUNCTION kgvector_dims(kgvector) RETURNS integer
AS 'MODULE_PATHNAME', 'kgp_vector_dimensions' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_dims(kgvector) IS 'the number of dimensions';

CREATE FUNCTION kgvector_norm(kgvector) RETURNS double precision
AS 'MODULE_PATHNAME', 'kgp_vector_norm' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_norm(kgvector) IS 'Euclidean length';

CREATE FUNCTION l2_normalize(kgvector) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_normalize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION l2_normalize(kgvector) IS 'scales to length 1; a zero vector stays zero';

CREATE FUNCTION inner_product(kgvector, kgvector) RETURNS double precision
AS 'MODULE_PATHNAME', 'kgp_vector_inner_product' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION inner_product(kgvector, kgvector) IS 'inner product';

CREATE FUNCTION l2_distance(kgvector, kgvector) RETURNS double precision
AS 'MODULE_PATHNAME', 'kgp_vector_l2_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION l2_distance(kgvector, kgvector) IS 'Euclidean distance';
CREATE OPERATOR <-> (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = l2_distance, COMMUTATOR = <->);
COMMENT ON OPERATOR <-> (kgvector, kgvector) IS 'Euclidean distance';

CREATE FUNCTION negative_inner_product(kgvector, kgvector) RETURNS double precision
AS 'MODULE_PATHNAME', 'kgp_vector_negative_inner_product' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION negative_inner_product(kgvector, kgvector) IS 'negative inner product';
CREATE OPERATOR <#> (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = negative_inner_product, COMMUTATOR = <#>);
COMMENT ON OPERATOR <#> (kgvector, kgvector) IS 'negative inner product';

CREATE FUNCTION cosine_distance(kgvector, kgvector) RETURNS double precision
AS 'MODULE_PATHNAME', 'kgp_vector_cosine_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION cosine_distance(kgvector, kgvector) IS '1 minus the cosine; NaN for a zero vector';
CREATE OPERATOR <=> (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = cosine_distance, COMMUTATOR = <=>);
COMMENT ON OPERATOR <=> (kgvector, kgvector) IS '1 minus the cosine; NaN for a zero vector';

CREATE FUNCTION l1_distance(kgvector, kgvector) RETURNS double precision
AS 'MODULE_PATHNAME', 'kgp_vector_l1_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION l1_distance(kgvector, kgvector) IS 'taxicab distance';
CREATE OPERATOR <+> (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = l1_distance, COMMUTATOR = <+>);
COMMENT ON OPERATOR <+> (kgvector, kgvector) IS 'taxicab distance';

CREATE FUNCTION kgvector_add(kgvector, kgvector) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_add' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_add(kgvector, kgvector) IS 'element-wise sum';
CREATE OPERATOR + (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = kgvector_add, COMMUTATOR = +);
COMMENT ON OPERATOR + (kgvector, kgvector) IS 'element-wise sum';

CREATE FUNCTION kgvector_subtract(kgvector, kgvector) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_subtract' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_subtract(kgvector, kgvector) IS 'element-wise difference';
CREATE OPERATOR - (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = kgvector_subtract);
COMMENT ON OPERATOR - (kgvector, kgvector) IS 'element-wise difference';

CREATE FUNCTION kgvector_multiply(kgvector, kgvector) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_multiply' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_multiply(kgvector, kgvector) IS 'element-wise product';
CREATE OPERATOR * (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = kgvector_multiply, COMMUTATOR = *);
COMMENT ON OPERATOR * (kgvector, kgvector) IS 'element-wise product';

-- Comparisons

CREATE FUNCTION kgvector_lt(kgvector, kgvector) RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_vector_lt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_lt(kgvector, kgvector) IS 'less than';
CREATE OPERATOR < (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = kgvector_lt, COMMUTATOR = >, NEGATOR = >=,
    RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON OPERATOR < (kgvector, kgvector) IS 'less than';

CREATE FUNCTION kgvector_le(kgvector, kgvector) RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_vector_le' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_le(kgvector, kgvector) IS 'less than or equal';
CREATE OPERATOR <= (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = kgvector_le, COMMUTATOR = >=, NEGATOR = >,
    RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON OPERATOR <= (kgvector, kgvector) IS 'less than or equal';

CREATE FUNCTION kgvector_eq(kgvector, kgvector) RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_vector_eq' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_eq(kgvector, kgvector) IS 'equal';
CREATE OPERATOR = (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = kgvector_eq, COMMUTATOR = =, NEGATOR = <>,
    RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (kgvector, kgvector) IS 'equal';

CREATE FUNCTION kgvector_ne(kgvector, kgvector) RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_vector_ne' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_ne(kgvector, kgvector) IS 'not equal';
CREATE OPERATOR <> (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = kgvector_ne, COMMUTATOR = <>, NEGATOR = =,
    RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (kgvector, kgvector) IS 'not equal';

CREATE FUNCTION kgvector_ge(kgvector, kgvector) RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_vector_ge' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_ge(kgvector, kgvector) IS 'greater than or equal';
CREATE OPERATOR >= (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = kgvector_ge, COMMUTATOR = <=, NEGATOR = <,
    RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON OPERATOR >= (kgvector, kgvector) IS 'greater than or equal';

CREATE FUNCTION kgvector_gt(kgvector, kgvector) RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_vector_gt' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_gt(kgvector, kgvector) IS 'greater than';
CREATE OPERATOR > (LEFTARG = kgvector, RIGHTARG = kgvector, FUNCTION = kgvector_gt, COMMUTATOR = <, NEGATOR = <=,
    RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON OPERATOR > (kgvector, kgvector) IS 'greater than';

CREATE FUNCTION kgvector_cmp(kgvector, kgvector) RETURNS integer
AS 'MODULE_PATHNAME', 'kgp_vector_cmp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_cmp(kgvector, kgvector) IS 'btree order';

CREATE FUNCTION _kgvector_sort_support(internal) RETURNS void
AS 'MODULE_PATHNAME', 'kgp_vector_sort_support' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION _kgvector_sort_support(internal) IS 'internal: sorts by the first two elements, where they differ';

CREATE FUNCTION kgvector_hash(kgvector) RETURNS integer
AS 'MODULE_PATHNAME', 'kgp_vector_hash' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_hash(kgvector) IS 'hash';

CREATE FUNCTION kgvector_hash_extended(kgvector, bigint) RETURNS bigint
AS 'MODULE_PATHNAME', 'kgp_vector_hash_extended' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_hash_extended(kgvector, bigint) IS 'seeded hash';

CREATE OPERATOR CLASS kgvector_ops DEFAULT FOR TYPE kgvector USING btree AS
    OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >, FUNCTION 1 kgvector_cmp,
    FUNCTION 2 _kgvector_sort_support;
COMMENT ON OPERATOR CLASS kgvector_ops USING btree IS 'orders vectors as arrays are ordered';

CREATE OPERATOR CLASS kgvector_ops DEFAULT FOR TYPE kgvector USING hash AS
    OPERATOR 1 =, FUNCTION 1 kgvector_hash, FUNCTION 2 kgvector_hash_extended;
COMMENT ON OPERATOR CLASS kgvector_ops USING hash IS 'hashes vectors';

-- Aggregates

CREATE FUNCTION kgvector_accumulate(double precision[], kgvector) RETURNS double precision[]
AS 'MODULE_PATHNAME', 'kgp_vector_accumulate' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_accumulate(double precision[], kgvector) IS 'a step of avg and sum';

CREATE FUNCTION kgvector_combine(double precision[], double precision[]) RETURNS double precision[]
AS 'MODULE_PATHNAME', 'kgp_vector_combine' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_combine(double precision[], double precision[]) IS 'joins two states of avg and sum';

CREATE FUNCTION kgvector_average(double precision[]) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_average' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_average(double precision[]) IS 'the last step of avg';

CREATE FUNCTION kgvector_sum(double precision[]) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_vector_sum' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION kgvector_sum(double precision[]) IS 'the last step of sum';

CREATE AGGREGATE avg(kgvector) (
    SFUNC = kgvector_accumulate, STYPE = double precision[], INITCOND = '{0}', COMBINEFUNC = kgvector_combine,
    FINALFUNC = kgvector_average, PARALLEL = SAFE
);
COMMENT ON AGGREGATE avg(kgvector) IS 'element-wise mean; NULL over no rows';

CREATE AGGREGATE sum(kgvector) (
    SFUNC = kgvector_accumulate, STYPE = double precision[], INITCOND = '{0}', COMBINEFUNC = kgvector_combine,
    FINALFUNC = kgvector_sum, PARALLEL = SAFE
);
COMMENT ON AGGREGATE sum(kgvector) IS 'element-wise sum; NULL over no rows';
