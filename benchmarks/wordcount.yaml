# How often each word occurs.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: wordcount
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/words, format: text}
    - select:
        - unnest(string_split(line, ' ')) AS word
    - aggregate:
        by: [word]
        compute: [count(*) AS total]
    - write: {path: results/wordcount, format: csv, mode: overwrite}
