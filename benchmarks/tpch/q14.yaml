# TPC-H query 14: promotion effect.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q14
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - name: parts
      read: {path: tables/part}
    - read: {path: tables/lineitem}
    - filter: l_shipdate >= DATE '1995-09-01' AND l_shipdate < DATE '1995-10-01'
    - join:
        with: parts
        match: l_partkey = p_partkey
        select: [p_type, l_extendedprice * (1 - l_discount) AS revenue]
    - aggregate:
        compute:
          - 100 * sum(if(p_type LIKE 'PROMO%', revenue, 0)) / sum(revenue) AS promo_revenue
    - write: {path: results/q14, mode: overwrite}
