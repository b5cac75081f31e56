-- The names that calls.txt uses, in the workspace :workspace.
\set films :workspace '.films'
\set graph :workspace '.graph'
\set westerns :workspace '.westerns'
\set makers :workspace '.makers'
\set fresh :workspace '.fresh'
\set paper :workspace '.paper'
\set sunrise :workspace '.sunrise'
\set sunset :workspace '.sunset'
