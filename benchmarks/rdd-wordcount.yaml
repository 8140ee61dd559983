apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: rdd-wordcount
spec:
  volumes:
    - name: data
      claimName: benchmark
  program:
    className: dev.croupier.benchmarks.RddWordCount
