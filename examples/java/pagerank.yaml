# Ranks the pages of data/links.txt into data/ranks. README.md says how to run it.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: pagerank
spec:
  parameters: {rounds: "20"}
  volumes:
    - {name: data, claimName: data}
  executors: {max: 2, memory: 512Mi}
  program:
    className: com.example.PageRank
    jars: [data/jars]
    args: [data/links.txt, data/ranks, "${rounds}"]
