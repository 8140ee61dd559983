# Counts words on a cluster. Beyond a default StorageClass for the shuffle, it needs only what is in this file.
#
#   kubectl apply -f examples/wordcount-cluster.yaml
#   kubectl wait --for=condition=Complete shufflejob/wordcount --timeout=5m
#   kubectl logs --tail=-1 -l croupier.dev/job=wordcount,croupier.dev/role=driver
apiVersion: v1
kind: ConfigMap
metadata:
  name: wordcount-input
data:
  words.txt: |
    the croupier cuts the deck and the croupier deals
    a card to the left and a card to the right
    the players count the cards and the croupier counts the chips
    a card for the bank and a card for the table
    the deck runs out and the croupier shuffles the deck
    the players wait and the croupier deals a card
---
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: wordcount
spec:
  volumes:
    - name: data
      configMap: wordcount-input
  executors: {max: 2, memory: 512Mi}
  shuffle: {size: 1Gi}
  steps:
    - read: {path: data/words.txt, format: text, minPartitions: 4}
    - select:
        - unnest(string_split(line, ' ')) AS word
    - aggregate:
        by: [word]
        compute: [count(*) AS total]
        partitions: 3
    - sort:
        by: [total DESC, word]
    - show: 30
