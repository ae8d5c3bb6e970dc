-- For Postgres only. Which of these names are functions that may have side effects, and are
-- written in a language that can reach past the transaction?
SELECT pg_proc.proname AS name
FROM pg_catalog.pg_proc
INNER JOIN pg_catalog.pg_language ON pg_proc.prolang = pg_language.oid
WHERE
    pg_proc.proname = any(:names)
    AND pg_proc.provolatile = 'v'
    AND (NOT pg_language.lanpltrusted OR pg_proc.pronamespace = to_regnamespace('pg_catalog'))
ORDER BY pg_proc.proname
