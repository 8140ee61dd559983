# The join of even-join.yaml, at the same sizes, with half of the sales on one key.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: skewed-join
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - name: buyers
      read: {path: tables/buyers}
    - read: {path: tables/skewed_sales}
    - join: {with: buyers, using: [buyer_id]}
    - aggregate:
        by: [country]
        compute:
          - count(*) AS sales
          - sum(amount * (1 - discount)) AS revenue
    - write: {path: results/skewed-join, mode: overwrite}
