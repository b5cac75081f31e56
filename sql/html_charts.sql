-- Line charts, as inline SVG. An axis has a scale: count, number, share (0 to 1) or log (of values up to 1).

-- Where a value lies on its axis, before that is stretched to fit.
CREATE FUNCTION _chart_place(value double precision, scale text) RETURNS double precision IMMUTABLE
RETURN CASE scale WHEN 'log' THEN log(greatest(value, 1e-6)) ELSE value END;
COMMENT ON FUNCTION _chart_place IS 'internal: a value on a chart''s scale';

-- Steps of 1, 2 or 5 times a power of ten, from 0 or 1 to just past the values.
CREATE FUNCTION _chart_ticks(low double precision, high double precision, scale text)
RETURNS TABLE (place double precision, label text) STABLE
BEGIN ATOMIC
    SELECT power, CASE WHEN power < -3 THEN '1e' || power ELSE trim_scale(10.0 ^ power)::text END
    FROM generate_series(least(floor(low), -1)::integer, 0) power WHERE scale = 'log'
    UNION ALL
    SELECT percent / 100.0, percent || '%' FROM generate_series(0, 100, 20) percent WHERE scale = 'share'
    UNION ALL
    SELECT n * step, CASE WHEN step >= 5000 AND n <> 0 THEN _shown_count(n * step / 1000) || 'k'
                          WHEN step >= 1 THEN _shown_count(n * step) ELSE trim_scale(n * step)::text END
    FROM (SELECT min(factor * 10.0 ^ power) AS step FROM unnest('{1,2,5}'::integer[]) factor, generate_series(-6, 15) power
          WHERE factor * 10.0 ^ power >= greatest(high / 6, CASE scale WHEN 'count' THEN 1 END)) s,
         generate_series(least(floor(low / step), 0)::integer, greatest(ceil(high / step), 1)::integer) n
    WHERE scale IN ('count', 'number');
END;
COMMENT ON FUNCTION _chart_ticks IS 'internal: the ticks of a chart''s axis';

-- points is an array of {series, x, y}. A point with a "tip" also gets a dot that shows it, and a series with "guide"
-- is a dashed line to compare with. The plot is 440 by 210, and stands 62 from the left and 12 from the top.
CREATE FUNCTION _html_chart(points json, x_title text, x_scale text, y_title text, y_scale text) RETURNS text STABLE STRICT
BEGIN ATOMIC
    WITH point AS (
        SELECT series, coalesce(guide, false) AS guide, tip, _chart_place(x, x_scale) AS x, _chart_place(y, y_scale) AS y
        FROM json_to_recordset(points) p (series text, guide boolean, tip text, x float8, y float8)
        WHERE abs(x) < 1e15 AND abs(y) < 1e15),
    x_tick AS (SELECT t.* FROM (SELECT min(x) AS low, max(x) AS high FROM point) r, _chart_ticks(low, high, x_scale) t),
    y_tick AS (SELECT t.* FROM (SELECT min(y) AS low, max(y) AS high FROM point) r, _chart_ticks(low, high, y_scale) t),
    frame AS (
        SELECT * FROM (SELECT min(place) AS x0, 440 / (max(place) - min(place)) AS x_unit FROM x_tick) x,
                      (SELECT max(place) AS y0, 210 / (max(place) - min(place)) AS y_unit FROM y_tick) y),
    line AS (
        SELECT series, guide,
               CASE WHEN guide THEN 'guide' ELSE 'series' || row_number() OVER (ORDER BY guide, series) % 3 END AS class,
               string_agg(across || ',' || down, ' ' ORDER BY x) AS path,
               string_agg(format('<circle cx="%s" cy="%s" r="4"><title>%s</title></circle>', across, down, _html(tip)), ''
                          ORDER BY x) FILTER (WHERE tip IS NOT NULL) AS dots
        FROM point, frame, round(((x - x0) * x_unit)::numeric, 1) across, round(((y0 - y) * y_unit)::numeric, 1) down
        GROUP BY series, guide)
    SELECT format('<svg viewBox="-62 -12 526 266" role="img" aria-label="%1$s by %2$s">%3$s%4$s'
                  '<text x="220" y="248" text-anchor="middle">%2$s</text>'
                  '<text transform="translate(-51 105) rotate(-90)" text-anchor="middle">%1$s</text>%5$s</svg>'
                  '<ul class="legend">%6$s</ul>', _html(y_title), _html(x_title),
        (SELECT string_agg(format('<line x2="440" y1="%1$s" y2="%1$s"/><text x="-7" y="%1$s" dy="4" text-anchor="end">%2$s</text>',
                                  round((y0 - place) * y_unit), label), '' ORDER BY place) FROM y_tick, frame),
        (SELECT string_agg(format('<text x="%s" y="228" text-anchor="middle">%s</text>', round((place - x0) * x_unit), label),
                           '' ORDER BY place) FROM x_tick, frame),
        string_agg(format('<g class="%s"><polyline points="%s"/>%s</g>', class, path, dots), '' ORDER BY NOT guide, series),
        string_agg(format('<li class="%s">%s</li>', class, _html(series)), '' ORDER BY guide, series))
    FROM line;
END;
COMMENT ON FUNCTION _html_chart IS 'internal: a line chart with its legend';
