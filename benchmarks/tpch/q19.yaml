# TPC-H query 19: discounted revenue.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q19
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/part}
    - name: parts
      filter: p_brand IN ('Brand#12', 'Brand#23', 'Brand#34')
    - read: {path: tables/lineitem}
    - filter: l_shipmode IN ('AIR', 'AIR REG') AND l_shipinstruct = 'DELIVER IN PERSON'
    - join: {with: parts, match: l_partkey = p_partkey}
    - filter: >-
        p_brand = 'Brand#12' AND p_size BETWEEN 1 AND 5 AND l_quantity BETWEEN 1 AND 11
        AND p_container IN ('SM CASE', 'SM BOX', 'SM PACK', 'SM PKG')
        OR p_brand = 'Brand#23' AND p_size BETWEEN 1 AND 10 AND l_quantity BETWEEN 10 AND 20
        AND p_container IN ('MED BAG', 'MED BOX', 'MED PKG', 'MED PACK')
        OR p_brand = 'Brand#34' AND p_size BETWEEN 1 AND 15 AND l_quantity BETWEEN 20 AND 30
        AND p_container IN ('LG CASE', 'LG BOX', 'LG PACK', 'LG PKG')
    - aggregate:
        compute: [sum(l_extendedprice * (1 - l_discount)) AS revenue]
    - write: {path: results/q19, mode: overwrite}
