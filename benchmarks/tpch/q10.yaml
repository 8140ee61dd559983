# TPC-H query 10: returned item reporting.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q10
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - name: nations
      read: {path: tables/nation}
    - name: customers
      read: {path: tables/customer}
    - read: {path: tables/orders}
    - name: orders
      filter: o_orderdate >= DATE '1993-10-01' AND o_orderdate < DATE '1994-01-01'
    - read: {path: tables/lineitem}
    - filter: l_returnflag = 'R'
    - join: {with: orders, match: l_orderkey = o_orderkey}
    - aggregate:
        by: [o_custkey]
        compute: [sum(l_extendedprice * (1 - l_discount)) AS revenue]
    - join: {with: customers, match: o_custkey = c_custkey}
    - join:
        with: nations
        match: c_nationkey = n_nationkey
        select: [c_custkey, c_name, revenue, c_acctbal, n_name, c_address, c_phone, c_comment]
    - sort: {by: [revenue DESC]}
    - limit: 20
    - write: {path: results/q10, mode: overwrite}
