# TPC-H query 12: shipping modes and order priority.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q12
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - name: orders
      read: {path: tables/orders}
    - read: {path: tables/lineitem}
    - filter: >-
        l_shipmode IN ('MAIL', 'SHIP')
        AND l_commitdate < l_receiptdate
        AND l_shipdate < l_commitdate
        AND l_receiptdate >= DATE '1994-01-01'
        AND l_receiptdate < DATE '1995-01-01'
    - join: {with: orders, match: l_orderkey = o_orderkey}
    - aggregate:
        by: [l_shipmode]
        compute:
          - count(*) FILTER (o_orderpriority IN ('1-URGENT', '2-HIGH')) AS high_line_count
          - count(*) - high_line_count AS low_line_count
    - sort: {by: [l_shipmode]}
    - write: {path: results/q12, mode: overwrite}
