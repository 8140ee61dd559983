apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: wordcount
spec:
  volumes:
    - name: data
      claimName: benchmark
  steps:
    - read: {path: data/words.txt, format: text}
    - select:
        - unnest(string_split(line, ' ')) AS word
    - aggregate:
        by: [word]
        compute: [count(*) AS total]
    - write: {path: data/counts, format: csv}
