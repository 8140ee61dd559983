# The greatest value of each of the 16 columns of CSV.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: csv-all
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/lineitem_csv}
    - aggregate:
        compute:
          - max(l_orderkey) AS l_orderkey
          - max(l_partkey) AS l_partkey
          - max(l_suppkey) AS l_suppkey
          - max(l_linenumber) AS l_linenumber
          - max(l_quantity) AS l_quantity
          - max(l_extendedprice) AS l_extendedprice
          - max(l_discount) AS l_discount
          - max(l_tax) AS l_tax
          - max(l_returnflag) AS l_returnflag
          - max(l_linestatus) AS l_linestatus
          - max(l_shipdate) AS l_shipdate
          - max(l_commitdate) AS l_commitdate
          - max(l_receiptdate) AS l_receiptdate
          - max(l_shipinstruct) AS l_shipinstruct
          - max(l_shipmode) AS l_shipmode
          - max(l_comment) AS l_comment
    - write: {path: results/csv-all, mode: overwrite}
