# Two stages, and next to no data.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tiny
spec:
  volumes: [{name: data, configMap: words}]
  steps:
    - read: {path: data/words.txt, minPartitions: 2}
    - aggregate: {by: [line], compute: [count(*) AS total], partitions: 2}
    - show: 5
