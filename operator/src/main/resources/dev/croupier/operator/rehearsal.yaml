# The job that trains the images' AOT caches: the usual verbs and formats, on a few rows.
metadata: {namespace: rehearsal, name: rehearsal}
spec:
  volumes: [{name: data, claimName: data}]
  executors: {max: 2}
  steps:
    - name: words
      read: {path: data/words.txt, format: text, minPartitions: 2}
    - select: ["unnest(string_split(line, ' ')) AS word"]
    - name: counts
      aggregate: {by: [word], compute: [count(*) AS total], partitions: 2}
    - write: {path: data/counts}
    - read: {path: data/cards.csv}
    - filter: points > 0
    - join: {with: counts, using: [word]}
    - name: sorted
      sort: {by: [total DESC], partitions: 2}
    - write: {path: data/sorted, format: csv}
    - {from: sorted, show: 3}
---
metadata: {namespace: rehearsal, name: parquet}
spec:
  volumes: [{name: data, claimName: data}]
  steps:
    - read: {path: data/counts}
    - aggregate: {compute: [sum(total) AS words]}
    - show: 1
