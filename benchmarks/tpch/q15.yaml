# TPC-H query 15: top supplier.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q15
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - name: suppliers
      read: {path: tables/supplier}
    - read: {path: tables/lineitem}
    - filter: l_shipdate >= DATE '1996-01-01' AND l_shipdate < DATE '1996-04-01'
    - name: revenue
      aggregate:
        by: [l_suppkey]
        compute: [sum(l_extendedprice * (1 - l_discount)) AS total_revenue]
    - name: best
      aggregate:
        compute: [max(total_revenue) AS highest]
    - from: revenue
      join: {with: best, type: semi, match: total_revenue = highest}
    - join:
        with: suppliers
        match: l_suppkey = s_suppkey
        select: [s_suppkey, s_name, s_address, s_phone, total_revenue]
    - sort: {by: [s_suppkey]}
    - write: {path: results/q15, mode: overwrite}
