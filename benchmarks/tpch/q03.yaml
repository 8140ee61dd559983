# TPC-H query 3: shipping priority.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q03
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/customer}
    - name: customers
      filter: c_mktsegment = 'BUILDING'
    - read: {path: tables/orders}
    - filter: o_orderdate < DATE '1995-03-15'
    - name: orders
      join: {with: customers, type: semi, match: o_custkey = c_custkey}
    - read: {path: tables/lineitem}
    - filter: l_shipdate > DATE '1995-03-15'
    - join: {with: orders, match: l_orderkey = o_orderkey}
    - aggregate:
        by: [l_orderkey, o_orderdate, o_shippriority]
        compute: [sum(l_extendedprice * (1 - l_discount)) AS revenue]
    - select: [l_orderkey, revenue, o_orderdate, o_shippriority]
    - sort: {by: [revenue DESC, o_orderdate]}
    - limit: 10
    - write: {path: results/q03, mode: overwrite}
