# TPC-H query 9: product type profit measure.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q09
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - name: nations
      read: {path: tables/nation}
    - read: {path: tables/supplier}
    - name: suppliers
      join: {with: nations, match: s_nationkey = n_nationkey}
    - read: {path: tables/part}
    - name: parts
      filter: p_name LIKE '%green%'
    - read: {path: tables/partsupp}
    - join: {with: suppliers, match: ps_suppkey = s_suppkey}
    - name: supplies
      join: {with: parts, type: semi, match: ps_partkey = p_partkey}
    - name: orders
      read: {path: tables/orders}
    - read: {path: tables/lineitem}
    - join: {with: supplies, match: l_partkey = ps_partkey AND l_suppkey = ps_suppkey}
    - join: {with: orders, match: l_orderkey = o_orderkey}
    - aggregate:
        by: [n_name AS nation, year(o_orderdate) AS o_year]
        compute: [sum(l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity) AS sum_profit]
    - sort: {by: [nation, o_year DESC]}
    - write: {path: results/q09, mode: overwrite}
