-- The messages of grant_access and upgrade_workspace. test/server/test_privileges.sh tries what each level allows.
SET search_path = kgpredict, public;
\pset format unaligned
\set SHOW_CONTEXT never
CREATE ROLE regress_owner;
CREATE ROLE regress_team;
CREATE ROLE regress_member IN ROLE regress_team;
SELECT create_workspace('team', 'regress_owner');
CREATE SCHEMA borrowed;
GRANT USAGE, CREATE ON SCHEMA borrowed TO regress_owner;

SET ROLE regress_owner;
SELECT grant_access('team', 'regress_team', 'Review'), grant_access('team', 'PUBLIC', 'read');
SELECT grant_access('team', 'regress_member', 'read');
SELECT * FROM list_access('team');
SELECT revoke_access('team', 'regress_team');
SELECT revoke_access('team', 'public'), revoke_access('team', 'public');
SELECT * FROM list_access('team');

SELECT grant_access('team', 'regress_team', 'admin');
SELECT grant_access('team', 'regress_team', NULL);
SELECT grant_access('team', 'regress_nobody', 'read');
SELECT grant_access('nowhere', 'regress_team', 'read');
SELECT revoke_access('team', 'regress_owner');

-- Only a schema's owner can let a role into it.
SELECT create_workspace('borrowed');
SELECT grant_access('borrowed', 'regress_team', 'read');

SET ROLE regress_member;
SELECT grant_access('team', 'regress_member', 'write');
RESET ROLE;

SELECT upgrade_workspace('team');
UPDATE team.kgpredict_workspace SET format = 0;
SELECT embed('team.m', 'a text');
SELECT upgrade_workspace('team');
UPDATE team.kgpredict_workspace SET format = 2;
SELECT upgrade_workspace('team');

SET client_min_messages = warning;
DROP SCHEMA team, borrowed CASCADE;
DROP ROLE regress_owner, regress_team, regress_member;
