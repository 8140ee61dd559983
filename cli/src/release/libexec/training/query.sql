-- Uses the tables that files.yaml wrote, and the forms of SQL that the verbs do not have.
WITH lengths AS (
  SELECT length(word) AS letters, sum(total) AS uses, avg(total) AS mean FROM words GROUP BY ROLLUP (letters)
)
SELECT w.word, rank() OVER (PARTITION BY l.letters ORDER BY w.total DESC) AS place, CASE WHEN uses > 9 THEN 1.5 END
FROM words w, lengths l, words other
WHERE length(w.word) = l.letters AND w.word = other.word AND other.total BETWEEN 1 AND 1000
  AND w.total > (SELECT min(mean) FROM lengths)
  AND EXISTS (FROM words longer WHERE longer.total = w.total AND longer.word <> w.word)
  AND w.word NOT IN (SELECT word FROM words WHERE total > 100 INTERSECT SELECT 'the')
ORDER BY place, w.word
LIMIT 10;
