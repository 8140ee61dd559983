apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: rdd-sort
spec:
  volumes:
    - name: data
      claimName: benchmark
  program:
    className: dev.croupier.benchmarks.RddSort
