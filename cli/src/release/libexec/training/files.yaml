# The launcher archives the classes that this job and tables.yaml load. This one reads the examples' text files.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: files
spec:
  parameters: {letters: '\pL+'}
  volumes:
    - {name: examples, claimName: examples, readOnly: true}
    - {name: work, claimName: work}
  steps:
    - read: {path: examples/events}
    - write: {path: work/events, partitionBy: [day], sortBy: [sensor]}
    - read: {path: examples/changes}
    - write: {path: work/result, format: json}
    - read: {path: examples/texts, format: text, minPartitions: 4}
    - select:
        - unnest(regexp_extract_all(lower(line), $letters)) AS word
    - aggregate:
        by: [word]
        compute: [count(*) AS total]
        partitions: 3
    - write: {path: work/words}
    - sort: {by: [total DESC, word]}
    - limit: 10
    - show: 10
