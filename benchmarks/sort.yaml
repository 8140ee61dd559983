# A sort of all 16 columns, by a key that leaves no ties.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: sort
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/lineitem}
    - sort: {by: [l_shipdate, l_orderkey, l_linenumber]}
    - write: {path: results/sort, mode: overwrite}
