# TPC-H query 16: parts and supplier relationship.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q16
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/supplier}
    - name: complained_of
      filter: s_comment LIKE '%Customer%Complaints%'
    - read: {path: tables/part}
    - name: parts
      filter: >-
        p_brand <> 'Brand#45'
        AND p_type NOT LIKE 'MEDIUM POLISHED%'
        AND p_size IN (49, 14, 23, 45, 19, 3, 36, 9)
    - read: {path: tables/partsupp}
    - join: {with: parts, match: ps_partkey = p_partkey}
    - join: {with: complained_of, type: anti, match: ps_suppkey = s_suppkey}
    - aggregate:
        by: [p_brand, p_type, p_size]
        compute: [count(DISTINCT ps_suppkey) AS supplier_cnt]
    - sort: {by: [supplier_cnt DESC, p_brand, p_type, p_size]}
    - write: {path: results/q16, mode: overwrite}
