# Maps that put all 16 columns into buckets. The rest only has to need them all, and to cost little.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: repartition
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/lineitem}
    - repartition: {by: [l_orderkey]}
    - select: ["hash(*COLUMNS(*)) AS digest"]
    - aggregate: {compute: ["max(digest) AS digest"]}
    - write: {path: results/repartition, mode: overwrite}
