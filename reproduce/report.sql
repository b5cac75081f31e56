-- Prints the paper's tables from the outcomes, and draws its precision and recall plots.

CREATE VIEW means AS
SELECT graph, settings, method, features, avg(triple_precision) AS p, avg(triple_recall) AS r, avg(decisions) AS decisions,
       stddev(triple_precision) / sqrt(count(*)) AS p_error, stddev(triple_recall) / sqrt(count(*)) AS r_error,
       array_position('{Random,StarSpace,TopN,Oracle,UF,UF-s,Upper,auto}', method) AS place,
       array_position('{Vanilla,BM,CO,BM+CO,frequency,none,feedback}', features) AS variety
FROM outcomes GROUP BY 1, 2, 3, 4;
CREATE FUNCTION figure(x float8) RETURNS text RETURN to_char(x, 'FM0.000');

\pset footer off
\pset title 'Table 1: the graphs, without the new entities'
SELECT graph, entities, relations, triples, (SELECT count(DISTINCT entity) FROM outcomes o WHERE o.graph = m.graph) AS new_entities
FROM (SELECT 'fb15k237' AS graph, * FROM fb15k237.models UNION ALL SELECT 'wn18rr', * FROM wn18rr.models) m
WHERE model = 'default_auto';

\pset title 'Table 2, experiment 1: novelty, by ten-fold cross-validation'
SELECT graph, settings, method, figure(accuracy) AS accuracy, figure(type_i_error) AS "type I", figure(type_ii_error) AS "type II",
       figure(novel_precision) AS "precision", figure(novel_recall) AS recall
FROM novelty;

\pset title 'Figures 2a to 2d, experiments 2 to 5: means over the new entities, with standard errors'
SELECT graph, settings, method, features, figure(p) || ' ± ' || figure(p_error) AS "precision",
       figure(r) || ' ± ' || figure(r_error) AS recall, figure(2 * p * r / (p + r + 1e-9)) AS "F1", round(decisions, 1) AS decisions
FROM means ORDER BY graph, settings DESC, place, variety;

-- Both axes are square roots, since the methods lie orders of magnitude apart.
CREATE FUNCTION across(recall float8) RETURNS integer RETURN 50 + 330 * sqrt(recall);
CREATE FUNCTION down(share float8) RETURNS integer RETURN 360 - 330 * sqrt(share);

CREATE TABLE marks (method, mark) AS
VALUES ('Random', '✕'), ('StarSpace', '✚'), ('TopN', '●'), ('Oracle', '◆'), ('UF', '▲'), ('UF-s', '▼'), ('Upper', '■'), ('auto', '★');
CREATE TABLE colours (features, colour, meaning) AS
VALUES ('Vanilla', '#555', 'no graph feature'), ('BM', '#0072b2', 'BM'), ('CO', '#e69f00', 'CO'), ('BM+CO', '#009e73', 'BM and CO'),
       ('frequency', '#cc79a7', 'log frequency'), ('none', '#56b4e9', 'auto alone'), ('feedback', '#d55e00', 'auto with feedback');

CREATE FUNCTION panel(of_graph text, of_settings text) RETURNS text LANGUAGE sql AS $$
    SELECT format('<text x="215" y="18" text-anchor="middle" font-weight="bold">%s, %s settings</text>', of_graph, of_settings)
        || '<text x="215" y="394" text-anchor="middle">recall</text>'
        || '<text transform="translate(12 195) rotate(-90)" text-anchor="middle">precision</text>'
        || (SELECT string_agg(format('<path d="M%1$s 30V360M50 %2$sH380" stroke="#e3e3e3"/><text x="%1$s" y="376" text-anchor="middle">%3$s</text>'
                                     '<text x="45" y="%2$s" dy="4" text-anchor="end">%3$s</text>', across(tick), down(tick), tick), '')
            FROM unnest('{0,0.01,0.05,0.1,0.2,0.4,0.6,1}'::float8[]) tick)
        || string_agg(format('<path d="M%3$s %2$sH%4$sM%1$s %5$sV%6$s" stroke="%7$s" opacity=".5"/>'
                             '<text x="%1$s" y="%2$s" dy="5" font-size="15" text-anchor="middle" fill="%7$s">%8$s</text>',
                             across(r), down(p), across(greatest(r - r_error, 0)), across(r + r_error),
                             down(greatest(p - p_error, 0)), down(p + p_error), colour, mark), '')
    FROM means JOIN marks USING (method) JOIN colours USING (features)
    WHERE graph = of_graph AND (settings = of_settings OR method = 'auto')
$$;

CREATE FUNCTION plot(graph text) RETURNS text
RETURN '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 940 400" font-family="sans-serif" font-size="12">'
    || '<rect width="940" height="400" fill="white"/>' || panel(graph, 'paper')
    || '<g transform="translate(400)">' || panel(graph, 'default') || '</g><text y="24">'
    || (SELECT string_agg(format('<tspan x="805" dy="20">%s %s</tspan>', mark, method), '') FROM marks) || '</text><text y="210">'
    || (SELECT string_agg(format('<tspan x="805" dy="20" fill="%s">%s</tspan>', colour, meaning), '') FROM colours) || '</text></svg>';

SELECT plot('fb15k237') \g (format=unaligned tuples_only) build/reproduce/fb15k237.svg
SELECT plot('wn18rr') \g (format=unaligned tuples_only) build/reproduce/wn18rr.svg
