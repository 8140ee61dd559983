# An aggregate with many groups: one for every four rows.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: group
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/lineitem}
    - aggregate:
        by: [l_orderkey]
        compute:
          - count(*) AS items
          - sum(l_quantity) AS quantity
          - sum(l_extendedprice) AS price
    - write: {path: results/group, mode: overwrite}
