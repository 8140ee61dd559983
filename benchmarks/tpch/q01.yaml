# TPC-H query 1: pricing summary report.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q01
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/lineitem}
    - filter: l_shipdate <= DATE '1998-12-01' - INTERVAL 90 DAY
    - aggregate:
        by: [l_returnflag, l_linestatus]
        compute:
          - sum(l_quantity) AS sum_qty
          - sum(l_extendedprice) AS sum_base_price
          - sum(l_extendedprice * (1 - l_discount)) AS sum_disc_price
          - sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS sum_charge
          - avg(l_quantity) AS avg_qty
          - avg(l_extendedprice) AS avg_price
          - avg(l_discount) AS avg_disc
          - count(*) AS count_order
    - sort: {by: [l_returnflag, l_linestatus]}
    - write: {path: results/q01, mode: overwrite}
