# TPC-H query 8: national market share.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q08
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/region}
    - name: region
      filter: r_name = 'AMERICA'
    - read: {path: tables/nation}
    - name: nations
      join: {with: region, type: semi, match: n_regionkey = r_regionkey}
    - read: {path: tables/customer}
    - name: customers
      join: {with: nations, type: semi, match: c_nationkey = n_nationkey}
    - read: {path: tables/orders}
    - filter: o_orderdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31'
    - name: orders
      join: {with: customers, type: semi, match: o_custkey = c_custkey}
    - name: all_nations
      read: {path: tables/nation}
    - read: {path: tables/supplier}
    - name: suppliers
      join: {with: all_nations, match: s_nationkey = n_nationkey}
    - read: {path: tables/part}
    - name: parts
      filter: p_type = 'ECONOMY ANODIZED STEEL'
    - read: {path: tables/lineitem}
    - join: {with: parts, type: semi, match: l_partkey = p_partkey}
    - join: {with: orders, match: l_orderkey = o_orderkey}
    - join:
        with: suppliers
        match: l_suppkey = s_suppkey
        select: [year(o_orderdate) AS o_year, l_extendedprice * (1 - l_discount) AS volume, n_name]
    - aggregate:
        by: [o_year]
        compute:
          - sum(if(n_name = 'BRAZIL', volume, 0)) / sum(volume) AS mkt_share
    - sort: {by: [o_year]}
    - write: {path: results/q08, mode: overwrite}
