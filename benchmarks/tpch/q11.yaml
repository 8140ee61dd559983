# TPC-H query 11: important stock identification.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q11
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/nation}
    - name: nation
      filter: n_name = 'GERMANY'
    - read: {path: tables/supplier}
    - name: suppliers
      join: {with: nation, type: semi, match: s_nationkey = n_nationkey}
    - read: {path: tables/partsupp}
    - join: {with: suppliers, type: semi, match: ps_suppkey = s_suppkey}
    - name: stock
      aggregate:
        by: [ps_partkey]
        compute: [sum(ps_supplycost * ps_availqty) AS value]
    - name: whole
      aggregate:
        compute: [sum(value) * 0.0001 AS threshold]
    - from: stock
      join: {with: whole, type: cross}
    - filter: value > threshold
    - select: [ps_partkey, value]
    - sort: {by: [value DESC]}
    - write: {path: results/q11, mode: overwrite}
