# A join of two large tables whose keys are evenly used.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: even-join
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - name: buyers
      read: {path: tables/buyers}
    - read: {path: tables/even_sales}
    - join: {with: buyers, using: [buyer_id]}
    - aggregate:
        by: [country]
        compute:
          - count(*) AS sales
          - sum(amount * (1 - discount)) AS revenue
    - write: {path: results/even-join, mode: overwrite}
