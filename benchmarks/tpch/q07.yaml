# TPC-H query 7: volume shipping.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q07
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/nation}
    - name: nations
      filter: n_name IN ('FRANCE', 'GERMANY')
    - read: {path: tables/supplier}
    - name: suppliers
      join:
        with: nations
        match: s_nationkey = n_nationkey
        select: [s_suppkey, n_name AS supp_nation]
    - read: {path: tables/customer}
    - name: customers
      join:
        with: nations
        match: c_nationkey = n_nationkey
        select: [c_custkey, n_name AS cust_nation]
    - read: {path: tables/orders}
    - name: orders
      join: {with: customers, match: o_custkey = c_custkey}
    - read: {path: tables/lineitem}
    - filter: l_shipdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31'
    - join: {with: suppliers, match: l_suppkey = s_suppkey}
    - join: {with: orders, match: l_orderkey = o_orderkey AND supp_nation <> cust_nation}
    - aggregate:
        by: [supp_nation, cust_nation, year(l_shipdate) AS l_year]
        compute: [sum(l_extendedprice * (1 - l_discount)) AS revenue]
    - sort: {by: [supp_nation, cust_nation, l_year]}
    - write: {path: results/q07, mode: overwrite}
