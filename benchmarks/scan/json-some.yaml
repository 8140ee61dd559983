# An aggregate of 6 of the 16 columns of JSON Lines.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: json-some
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/lineitem_json}
    - aggregate:
        by: [l_shipmode]
        compute:
          - max(l_orderkey) AS last_order
          - sum(l_quantity) AS quantity
          - sum(l_extendedprice * (1 - l_discount)) AS revenue
          - max(l_shipdate) AS last_day
    - sort: {by: [l_shipmode]}
    - write: {path: results/json-some, mode: overwrite}
