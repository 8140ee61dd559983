# TPC-H query 2: minimum cost supplier.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q02
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/region}
    - name: region
      filter: r_name = 'EUROPE'
    - read: {path: tables/nation}
    - name: nations
      join: {with: region, type: semi, match: n_regionkey = r_regionkey}
    - read: {path: tables/supplier}
    - name: suppliers
      join: {with: nations, match: s_nationkey = n_nationkey}
    - read: {path: tables/part}
    - name: parts
      filter: p_size = 15 AND p_type LIKE '%BRASS'
    - read: {path: tables/partsupp}
    - join: {with: parts, match: ps_partkey = p_partkey}
    - join: {with: suppliers, match: ps_suppkey = s_suppkey}
    - window:
        by: [p_partkey]
        compute: [min(ps_supplycost) OVER w AS lowest]
    - filter: ps_supplycost = lowest
    - select: [s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment]
    - sort: {by: [s_acctbal DESC, n_name, s_name, p_partkey]}
    - limit: 100
    - write: {path: results/q02, mode: overwrite}
