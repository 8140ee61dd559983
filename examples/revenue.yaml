# Revenue by country since a day, with a total, and a check before anything is published.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: revenue
spec:
  parameters: {since: "2026-01-01"}
  volumes:
    - {name: shop, claimName: shop, readOnly: true}
    - {name: output, claimName: output}
  tables:
    - {name: orders, path: shop/orders.csv, columns: ["amount DECIMAL(12, 2)", "*"]}
  steps:
    - name: recent
      sql: SELECT * FROM orders WHERE placed >= $since::DATE
    - sql: |
        SELECT country, sum(amount) AS revenue
        FROM recent JOIN 'shop/customers.csv' USING (customer_id)
        GROUP BY ROLLUP (country)
        ORDER BY country
    - assert: {that: revenue >= 0, message: negative revenue}
    - write: {path: output/revenue, format: csv, mode: overwrite}
    - show: 10
