# An aggregate of 6 of the 16 columns of CSV.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: csv-some
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/lineitem_csv}
    - aggregate:
        by: [l_shipmode]
        compute:
          - max(l_orderkey) AS last_order
          - sum(l_quantity) AS quantity
          - sum(l_extendedprice * (1 - l_discount)) AS revenue
          - max(l_shipdate) AS last_day
    - sort: {by: [l_shipmode]}
    - write: {path: results/csv-some, mode: overwrite}
