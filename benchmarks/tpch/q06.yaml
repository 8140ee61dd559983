# TPC-H query 6: forecasting revenue change.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q06
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/lineitem}
    - filter: >-
        l_shipdate >= DATE '1994-01-01'
        AND l_shipdate < DATE '1995-01-01'
        AND l_discount BETWEEN 0.05 AND 0.07
        AND l_quantity < 24
    - aggregate:
        compute: [sum(l_extendedprice * l_discount) AS revenue]
    - write: {path: results/q06, mode: overwrite}
