# Counts the words of data/words.txt into data/counts. README.md says how to run it.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: wordcount
spec:
  volumes:
    - {name: data, claimName: data}
  program:
    className: com.example.WordCount
    jars: [data/jars]
    args: [data/words.txt, data/counts]
