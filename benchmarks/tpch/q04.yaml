# TPC-H query 4: order priority checking.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q04
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/lineitem}
    - name: late
      filter: l_commitdate < l_receiptdate
    - read: {path: tables/orders}
    - filter: o_orderdate >= DATE '1993-07-01' AND o_orderdate < DATE '1993-10-01'
    - join: {with: late, type: semi, match: o_orderkey = l_orderkey}
    - aggregate:
        by: [o_orderpriority]
        compute: [count(*) AS order_count]
    - sort: {by: [o_orderpriority]}
    - write: {path: results/q04, mode: overwrite}
