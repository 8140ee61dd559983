# TPC-H query 20: potential part promotion.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q20
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/nation}
    - name: nation
      filter: n_name = 'CANADA'
    - read: {path: tables/supplier}
    - name: suppliers
      join: {with: nation, type: semi, match: s_nationkey = n_nationkey}
    - read: {path: tables/lineitem}
    - filter: l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
    - name: shipments
      aggregate:
        by: [l_partkey, l_suppkey]
        compute: [sum(l_quantity) AS shipped]
    - read: {path: tables/part}
    - name: parts
      filter: p_name LIKE 'forest%'
    - read: {path: tables/partsupp}
    - join: {with: parts, type: semi, match: ps_partkey = p_partkey}
    - name: excess
      join:
        with: shipments
        type: semi
        match: ps_partkey = l_partkey AND ps_suppkey = l_suppkey AND ps_availqty > 0.5 * shipped
    - from: suppliers
      join:
        with: excess
        type: semi
        match: s_suppkey = ps_suppkey
        select: [s_name, s_address]
    - sort: {by: [s_name]}
    - write: {path: results/q20, mode: overwrite}
