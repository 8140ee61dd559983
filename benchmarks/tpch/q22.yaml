# TPC-H query 22: global sales opportunity.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q22
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - name: orders
      read: {path: tables/orders}
    - read: {path: tables/customer}
    - select:
        - c_custkey
        - c_acctbal
        - left(c_phone, 2) AS cntrycode
    - name: customers
      filter: cntrycode IN ('13', '31', '23', '29', '30', '18', '17')
    - name: balance
      aggregate:
        compute: [avg(c_acctbal) FILTER (c_acctbal > 0) AS usual]
    - from: customers
      join: {with: balance, type: cross}
    - filter: c_acctbal > usual
    - join: {with: orders, type: anti, match: c_custkey = o_custkey}
    - aggregate:
        by: [cntrycode]
        compute: [count(*) AS numcust, sum(c_acctbal) AS totacctbal]
    - sort: {by: [cntrycode]}
    - write: {path: results/q22, mode: overwrite}
