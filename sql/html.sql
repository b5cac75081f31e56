-- The parts of a report's page. Every argument is plain text or JSON, and is escaped here, unless its name is "html".
-- The page runs no script and loads nothing, and its security policy tells the browser to hold it to that.

CREATE FUNCTION _html(plain text) RETURNS text IMMUTABLE
RETURN replace(replace(replace(replace(coalesce(plain, ''), '&', '&amp;'), '<', '&lt;'), '>', '&gt;'), '"', '&quot;');
COMMENT ON FUNCTION _html IS 'internal: a text, escaped for HTML';

CREATE FUNCTION _shown_count(n double precision) RETURNS text STABLE RETURN to_char(n, 'FM999,999,999,999,990');
COMMENT ON FUNCTION _shown_count IS 'internal: a whole number as reports write it';

CREATE FUNCTION _shown_share(share double precision) RETURNS text STABLE
RETURN CASE WHEN share > 0 AND share < 0.001 THEN '<0.1%' ELSE to_char(100 * share, 'FM990.0') || '%' END;
COMMENT ON FUNCTION _shown_share IS 'internal: a share as reports write it';

CREATE FUNCTION _shown_chance(p double precision) RETURNS text IMMUTABLE
RETURN CASE WHEN p < 1e-6 THEN '<0.000001' ELSE trim_scale(round(p::numeric, 2 - floor(log(p))::integer))::text END;
COMMENT ON FUNCTION _shown_chance IS 'internal: a p-value as reports write it';

CREATE FUNCTION _shown_time(moment timestamptz) RETURNS text STABLE RETURN to_char(moment, 'YYYY-MM-DD HH24:MI TZ');
COMMENT ON FUNCTION _shown_time IS 'internal: a time as reports write it';

-- A cell is a text, a whole number, {"passage": text with a pair's ends marked}, or {"text": ..., "bar": 0 to 1} with
-- perhaps a "mark" on that bar.
CREATE FUNCTION _html_cell(cell json) RETURNS text STABLE
RETURN CASE
    WHEN json_typeof(cell) = 'number' THEN format('<td class="number">%s</td>', _shown_count(cell::text::float8))
    WHEN json_typeof(cell) <> 'object' THEN format('<td>%s</td>', _html(cell #>> '{}'))
    WHEN cell ->> 'passage' IS NOT NULL THEN format('<td class="passage">%s</td>',
        regexp_replace(regexp_replace(_html(cell ->> 'passage'), '\[\[(.*?)\]\]', '<mark class="head">\1</mark>', 'g'),
                       '\{\{(.*?)\}\}', '<mark class="tail">\1</mark>', 'g'))
    WHEN cell ->> 'bar' IS NOT NULL THEN
        format('<td><div class="gauge"><span class="bar"><i style="width:%s%%"></i>%s</span>%s</div></td>',
               round(100 * (cell ->> 'bar')::numeric, 1),
               '<b style="left:' || round(100 * (cell ->> 'mark')::numeric, 1) || '%"></b>', _html(cell ->> 'text'))
    ELSE '<td></td>' END;
COMMENT ON FUNCTION _html_cell IS 'internal: a cell of a report''s table';

CREATE FUNCTION _html_note(note text) RETURNS text IMMUTABLE RETURN format('<p class="note">%s</p>', _html(note));
COMMENT ON FUNCTION _html_note IS 'internal: a remark in a report';

CREATE FUNCTION _html_table(rows json) RETURNS text STABLE STRICT
RETURN format(E'<div class="scroll"><table><thead><tr>%s</tr></thead><tbody>\n%s</tbody></table></div>',
    (SELECT string_agg(format('<th%s>%s</th>', CASE json_typeof(value) WHEN 'number' THEN ' class="number"' END, _html(key)),
                       '' ORDER BY ordinality)
     FROM json_each(rows -> 0) WITH ORDINALITY),
    (SELECT string_agg(format(E'<tr>%s</tr>\n', (SELECT string_agg(_html_cell(c.value), '' ORDER BY c.ordinality)
                                                 FROM json_each(r.value) WITH ORDINALITY c)), '' ORDER BY r.ordinality)
     FROM json_array_elements(rows) WITH ORDINALITY r));
COMMENT ON FUNCTION _html_table IS 'internal: a table of an array of objects, whose keys head the columns';

CREATE FUNCTION _html_tiles(VARIADIC tiles text[]) RETURNS text IMMUTABLE
RETURN (SELECT format('<dl class="tiles">%s</dl>',
                      string_agg(format('<div><dt>%s</dt><dd>%s</dd><dd class="note">%s</dd></div>',
                                        _html(tiles[i]), _html(tiles[i + 1]), _html(tiles[i + 2])), '' ORDER BY i))
        FROM generate_series(1, cardinality(tiles), 3) i WHERE tiles[i + 1] IS NOT NULL);
COMMENT ON FUNCTION _html_tiles IS 'internal: headline figures, each given as a title, a value and a remark';

CREATE FUNCTION _html_tags(rows json) RETURNS text IMMUTABLE STRICT
RETURN (SELECT string_agg(format('<h3>%s</h3><ul class="tags">%s</ul>', _html(r.value ->> 'title'),
                                 (SELECT string_agg(format('<li>%s</li>', _html(t.value)), '' ORDER BY t.ordinality)
                                  FROM json_array_elements_text(r.value -> 'tags') WITH ORDINALITY t)), '' ORDER BY r.ordinality)
        FROM json_array_elements(rows) WITH ORDINALITY r);
COMMENT ON FUNCTION _html_tags IS 'internal: lists of words, from objects with a title and tags';

CREATE FUNCTION _html_verdict(verdict text, remark text, tone text) RETURNS text IMMUTABLE
RETURN format('<div class="verdict %s"><strong>%s</strong>%s</div>', _html(tone), _html(verdict), _html_note(remark));
COMMENT ON FUNCTION _html_verdict IS 'internal: the sentence that a report opens with; the tone is good, warn or plain';

CREATE FUNCTION _html_section(heading text, html text, note text, if_empty text, width text DEFAULT 'wide') RETURNS text
IMMUTABLE RETURN format(E'<section class="%s"><h2>%s</h2>%s</section>\n', _html(width), _html(heading),
                        coalesce(_html_note(note) || html, _html_note(if_empty)));
COMMENT ON FUNCTION _html_section IS 'internal: a wide or a half section of a report';

CREATE FUNCTION _html_page(kind text, title text, subtitle text, html text) RETURNS text STABLE
RETURN format($page$<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%2$s: %1$s</title>
<style>%6$s</style></head>
<body><header><p class="kind">%1$s</p><h1>%2$s</h1><p>%3$s</p></header>
<main>%4$s</main>
<footer class="note">Made by kgpredict at %5$s.</footer></body></html>$page$,
    _html(kind), _html(title), _html(subtitle), html, _html(_shown_time(statement_timestamp())), $style$
:root { color-scheme: light dark; --page: #f4f6f9; --card: #fff; --ink: #1b2430; --soft: #5a6675; --rule: #e1e6ed;
        --first: #1f63c6; --second: #c2570c; --third: #7a4cc2; --good: #15803d; --head: #d9e8ff; --tail: #ffe7c7 }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #12161c; --card: #1b212a; --ink: #e6eaf0; --soft: #9aa6b5; --rule: #2f3845;
          --first: #6ea8ff; --second: #f5a55f; --third: #bb9af7; --good: #56c982; --head: #24406b; --tail: #5c3f1a } }
* { box-sizing: border-box; margin: 0; print-color-adjust: exact }
body { max-width: 1120px; margin: auto; padding: 28px 20px; background: var(--page); color: var(--ink);
       font: 15px/1.45 system-ui, "Segoe UI", Helvetica, Arial, sans-serif }
h1, header p, .note, .tags li, td { overflow-wrap: anywhere }
h1 { font-size: 28px; line-height: 1.25 }
h2 { font-size: 17px }
h3, th, dt, .kind { color: var(--soft); font-size: 13px; font-weight: 600 }
h3 { margin: 12px 0 6px }
.kind { letter-spacing: .06em; text-transform: uppercase }
.note { color: var(--soft); font-size: 13px }
main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 14px; margin: 18px 0 }
main > :not(.half) { grid-column: 1 / -1 }
section, .verdict, .tiles div { padding: 14px 18px; border: 1px solid var(--rule); border-radius: 8px; background: var(--card) }
.verdict { border-left: 5px solid var(--first); font-size: 17px }
.good { border-left-color: var(--good) }
.warn { border-left-color: var(--second) }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 14px }
dt + dd { font-size: 26px; font-weight: 650 }
.scroll { margin-top: 8px; overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px }
th, td { padding: 6px 22px 6px 0; text-align: left; vertical-align: top }
th { white-space: nowrap }
td { min-width: 7em; border-top: 1px solid var(--rule) }
.number { min-width: 0; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.passage { width: 56%; min-width: 22em }
mark { padding: 0 2px; border-radius: 3px; background: var(--head); color: inherit }
mark.tail { background: var(--tail) }
.gauge { display: grid; grid-template-columns: minmax(70px, 1fr) 4em; gap: 8px; align-items: center; white-space: nowrap }
.bar { position: relative; height: 10px; border-radius: 2px; background: var(--rule) }
.bar i { display: block; height: 100%; border-radius: 2px; background: var(--first) }
.bar b { position: absolute; top: -3px; width: 2px; height: 16px; margin-left: -1px; background: var(--second) }
.tags, .legend { display: flex; flex-wrap: wrap; gap: 6px; padding: 0; list-style: none; font-size: 13px }
.tags li { padding: 2px 10px; border-radius: 12px; background: var(--head) }
.legend { justify-content: center; gap: 2px 18px }
.legend li::before { content: ""; display: inline-block; width: 20px; margin-right: 6px; vertical-align: middle;
                     border-top: 2px solid var(--series) }
.legend .guide::before { border-top-style: dashed }
svg { display: block; width: 100%; margin-top: 8px }
svg text { fill: var(--soft); font-size: 12px }
svg line { stroke: var(--rule) }
polyline { fill: none; stroke: var(--series); stroke-width: 2.25; stroke-linejoin: round }
circle { fill: var(--series) }
.series0 { --series: var(--third) } .series1 { --series: var(--first) } .series2 { --series: var(--second) }
.guide { --series: var(--soft) }
.guide polyline { stroke-width: 1.5; stroke-dasharray: 5 4 }
@media screen and (max-width: 760px) { main > .half { grid-column: 1 / -1 } }
@media print { body { padding: 0; background: none } .half, tr { break-inside: avoid } }
$style$);
COMMENT ON FUNCTION _html_page IS 'internal: a whole report';
