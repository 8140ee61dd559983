# Lines sorted by a Java program.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: rdd-sort
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  program:
    className: dev.croupier.benchmarks.RddSort
