# A join of the two largest tables, with no filter, and then an aggregate.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: join
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - name: orders
      read: {path: tables/orders}
    - read: {path: tables/lineitem}
    - join: {with: orders, match: l_orderkey = o_orderkey}
    - aggregate:
        by: [o_orderdate]
        compute:
          - count(*) AS items
          - sum(l_extendedprice * (1 - l_discount)) AS revenue
    - write: {path: results/join, mode: overwrite}
