-- A team does anything in any order. The status, which C adds up from the log, must agree with the views, which SQL does.
BEGIN;
SET client_min_messages = warning;
SET search_path = kgpredict, public;
CREATE SCHEMA team;
SELECT plan(4);

CREATE TABLE team.texts AS SELECT n AS doc_id, format('%s w%s %s', n % 9, n % 5, n % 7) AS body FROM generate_series(1, 90) n;
CREATE VIEW team.mentions AS
SELECT doc_id, at AS start_char, at + 1 AS end_char, substr(body, at + 1, 1) AS entity FROM team.texts, unnest('{0,5}'::int[]) at;
CREATE TABLE team.held (session text, reviewer text, item text);

CREATE FUNCTION team.pick(choices anyarray) RETURNS anyelement LANGUAGE sql
AS 'SELECT choices[1 + floor(random() * cardinality(choices))]';

CREATE FUNCTION team.act(name text, of_pairs boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    full_name text := 'team.' || name;
    who text := team.pick('{ann,bob,cy}'::text[]);
    known text := team.pick(ARRAY(SELECT item FROM team.cal_history WHERE session = name AND action <> 'extend' ORDER BY entry));
    more text := format('SELECT * FROM team.texts WHERE doc_id <= %s',
                        (SELECT documents + 3 FROM team.review_store s WHERE s.name = act.name));
BEGIN
    CASE team.pick('{next,next,next,judge,judge,judge,skip,undo,undo,import,add}'::text[])
    WHEN 'next' THEN
        DELETE FROM team.held WHERE (session, reviewer) = (name, who);
        INSERT INTO team.held SELECT name, who, item FROM cal_next(full_name, floor(random() * 4)::int, who);
    WHEN 'judge' THEN PERFORM cal_judge(full_name, known, random() < 0.4, who) WHERE known IS NOT NULL;
    WHEN 'skip' THEN PERFORM cal_skip(full_name, known, who) WHERE known IS NOT NULL;
    WHEN 'undo' THEN PERFORM cal_undo(full_name, item, who) FROM team.cal_judgements WHERE (session, item) = (name, known);
    WHEN 'import' THEN
        IF of_pairs THEN
            PERFORM cal_add_pair(full_name, floor(random() * 10)::text, floor(random() * 10)::text, random() < 0.5, who);
        ELSE
            PERFORM cal_judge(full_name, floor(1 + random() * 20)::text, random() < 0.5, who);
        END IF;
    ELSE PERFORM cal_add_documents(full_name, more, CASE WHEN of_pairs THEN 'team.mentions' END);
    END CASE;
    DELETE FROM team.held h USING team.cal_judgements j WHERE (h.session, h.item) = (j.session, j.item);
END $$;

-- The first step after which something is wrong.
CREATE FUNCTION team.first_fault(name text, of_pairs boolean) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    FOR step IN 1..400 LOOP
        PERFORM team.act(name, of_pairs);
        IF EXISTS (SELECT FROM cal_status('team.' || name) s, team.cal_sessions v
                   WHERE session = name AND ((s.judged, s.relevant, s.skipped) <> (v.judged, v.relevant, v.skipped)
                                             OR s.items <> s.judged + s.skipped + s.unread OR s.waiting > s.unread)) THEN
            RETURN format('counts differ after step %s', step);
        ELSIF EXISTS (SELECT FROM team.held GROUP BY session, item HAVING count(*) > 1) THEN
            RETURN format('an item is leased twice after step %s', step);
        END IF;
    END LOOP;
    RETURN NULL;
END $$;

SELECT setseed(0.25) AS seeded \gset
SELECT items FROM cal_start('team.documents', 'SELECT * FROM team.texts WHERE doc_id <= 20', 'w1') \gset
SELECT items FROM trr_start('team.pairs', 'SELECT * FROM team.texts WHERE doc_id <= 20', 'team.mentions', 'r', '{w1}') \gset
SELECT is(team.first_fault(name, name = 'pairs'), NULL, name || ': the status and the views agree throughout')
FROM unnest('{documents,pairs}'::text[]) name;

SELECT count(cal_judge('team.' || name, item, false)::text) AS finished
FROM unnest('{documents,pairs}'::text[]) name, unnest('{ann,bob,cy}'::text[]) who, cal_next('team.' || name, 1000, who) \gset
SELECT is(unread, 0, name || ': in the end every item has been offered')
FROM unnest('{documents,pairs}'::text[]) name, cal_status('team.' || name);

SELECT * FROM finish();
ROLLBACK;
