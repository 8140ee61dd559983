# Counts the words of the files in texts/, writes the counts to output/wordcount, and shows the ten commonest.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: wordcount
spec:
  volumes:
    - {name: texts, claimName: texts, readOnly: true}
    - {name: output, claimName: output}
  steps:
    - read: {path: texts, format: text, minPartitions: 4}
    - select:
        - unnest(regexp_extract_all(lower(line), '\pL+')) AS word
    - name: counts
      aggregate:
        by: [word]
        compute: [count(*) AS total]
        partitions: 3
    - write: {path: output/wordcount, format: csv, mode: overwrite}
    - from: counts
      sort: {by: [total DESC, word]}
    - limit: 10
    - show: 10
