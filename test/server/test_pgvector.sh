#!/usr/bin/env bash
# kgpredict and pgvector in one database.
source test/server/harness.sh

if [ ! -e "$(mirrored --sharedir)/extension/vector.control" ] && [ -z "${POSTGRES:-}" ]; then
    echo "1..0 # SKIP this server has no pgvector; POSTGRES=18 brings one that has"
    exit
fi
export PGOPTIONS='-c search_path=public,kgpredict'
sql -c 'CREATE EXTENSION vector' -f test/server/sources.sql
fill_workspace w
sql -c "CREATE TABLE items (entity text, embedding vector(8))" \
    -c "INSERT INTO items SELECT entity, embedding::real[] FROM w.entity_embeddings WHERE model = 'films'" \
    -c 'CREATE INDEX nearest ON items USING hnsw (embedding vector_cosine_ops)'

query="embed('w.films', 'a western made by Blue Gate')"
search="SELECT entity FROM items ORDER BY embedding <=> $query::real[]::vector LIMIT 5"
is "$(sql -c 'SET enable_seqscan = off' -c "EXPLAIN $search" | grep -c 'Index Scan using nearest')" 1 "a search uses the HNSW index"
is "$(sql -c 'SET enable_seqscan = off' -c 'SET hnsw.ef_search = 200' -c "$search")" \
    "$(sql -c "SELECT entity FROM w.entity_embeddings WHERE model = 'films' ORDER BY embedding <=> $query LIMIT 5")" \
    "and finds what an exact search of our vectors does"
is "$(sql -c "SELECT count(*), bool_and(ours::text = theirs::text AND kgvector_send(ours) = vector_send(theirs)),
                     max(abs((ours <-> $query) - (theirs <-> $query::text::vector)) + abs((ours <#> ours) - (theirs <#> theirs))) < 1e-4
              FROM (SELECT e.embedding, i.embedding FROM w.entity_embeddings e JOIN items i USING (entity)
                    WHERE model = 'films') t (ours, theirs)")" "74|t|t" "the two types agree in text, in binary and in their operators"
is "$(failing_calls w -c "LOAD 'vector'")" "" "every call works with pgvector loaded first"

done_testing
