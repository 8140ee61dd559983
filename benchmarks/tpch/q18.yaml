# TPC-H query 18: large volume customer.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q18
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - name: customers
      read: {path: tables/customer}
    - name: orders
      read: {path: tables/orders}
    - read: {path: tables/lineitem}
    - aggregate:
        by: [l_orderkey]
        compute: [sum(l_quantity) AS quantity]
    - filter: quantity > 300
    - join: {with: orders, match: l_orderkey = o_orderkey}
    - join:
        with: customers
        match: o_custkey = c_custkey
        select: [c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, quantity]
    - sort: {by: [o_totalprice DESC, o_orderdate]}
    - limit: 100
    - write: {path: results/q18, mode: overwrite}
