# TPC-H query 5: local supplier volume.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q05
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/region}
    - name: region
      filter: r_name = 'ASIA'
    - read: {path: tables/nation}
    - name: nations
      join: {with: region, type: semi, match: n_regionkey = r_regionkey}
    - name: suppliers
      read: {path: tables/supplier}
    - read: {path: tables/customer}
    - name: customers
      join: {with: nations, match: c_nationkey = n_nationkey}
    - read: {path: tables/orders}
    - filter: o_orderdate >= DATE '1994-01-01' AND o_orderdate < DATE '1995-01-01'
    - name: orders
      join: {with: customers, match: o_custkey = c_custkey}
    - read: {path: tables/lineitem}
    - join: {with: orders, match: l_orderkey = o_orderkey}
    - join: {with: suppliers, match: l_suppkey = s_suppkey AND c_nationkey = s_nationkey}
    - aggregate:
        by: [n_name]
        compute: [sum(l_extendedprice * (1 - l_discount)) AS revenue]
    - sort: {by: [revenue DESC]}
    - write: {path: results/q05, mode: overwrite}
