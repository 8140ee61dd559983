# Reads the Parquet that files.yaml wrote, uses the other verbs, and replaces an output.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tables
spec:
  volumes:
    - {name: work, claimName: work}
  steps:
    - read: {path: work/events}
    - filter: day >= DATE '2026-01-01'
    - write: {path: work/copy, format: csv}
    - name: words
      read: {path: work/words}
    - filter: total > 1 AND (word LIKE '%e%' OR word IN ('a', 'of'))
    - name: common
      select: [word AS common]
    - from: words
      name: overall
      aggregate:
        compute: [avg(total * 1.5) AS mean, count(DISTINCT word) AS kinds]
    - from: words
      name: lengths
      aggregate:
        by: [length(word) AS letters]
        compute: [sum(total) AS uses, max(word) AS last_word]
    - from: words
      join: {with: common, type: semi, match: word = common}
    - join: {with: lengths, type: left, match: length(word) = letters AND word <> last_word, partitions: 2}
    - join: {with: overall, type: cross}
    - join: {with: common, match: word = common}
    - window:
        by: [letters]
        orderBy: [total]
        compute: [rank() OVER w AS place]
    - name: ranked
      select: [word, place]
    - union: {with: [ranked]}
    - distinct: {}
    - sort: {by: [place DESC, word], partitions: 2}
    - write: {path: work/result, mode: overwrite}
