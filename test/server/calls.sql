-- The names that calls.txt uses, in the workspace :workspace.
\set films :workspace '.films'
\set graph :workspace '.graph'
\set westerns :workspace '.westerns'
\set makers :workspace '.makers'
\set fresh :workspace '.fresh'
