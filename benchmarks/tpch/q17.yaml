# TPC-H query 17: small-quantity-order revenue.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q17
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/part}
    - name: parts
      filter: p_brand = 'Brand#23' AND p_container = 'MED BOX'
    - read: {path: tables/lineitem}
    - join: {with: parts, type: semi, match: l_partkey = p_partkey}
    - window:
        by: [l_partkey]
        compute: [avg(l_quantity) OVER w AS usual]
    - filter: l_quantity < 0.2 * usual
    - aggregate:
        compute: [sum(l_extendedprice) / 7.0 AS avg_yearly]
    - write: {path: results/q17, mode: overwrite}
