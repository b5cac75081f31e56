-- Serving and judging are two transactions, so that others run while the lease stands.
WITH leased AS (INSERT INTO served SELECT item, :client_id FROM cal_next('review', 1, 'client' || :client_id) RETURNING item)
SELECT coalesce(min(item::integer), 1) AS item FROM leased \gset
SELECT cal_judge('review', :item::text, :item % 7 = 1, 'client' || :client_id);
