# TPC-H query 13: customer distribution.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q13
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/orders}
    - name: orders
      filter: o_comment NOT LIKE '%special%requests%'
    - read: {path: tables/customer}
    - join: {with: orders, type: left, match: c_custkey = o_custkey}
    - aggregate:
        by: [c_custkey]
        compute: [count(o_orderkey) AS c_count]
    - aggregate:
        by: [c_count]
        compute: [count(*) AS custdist]
    - sort: {by: [custdist DESC, c_count DESC]}
    - write: {path: results/q13, mode: overwrite}
