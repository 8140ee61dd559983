# TPC-H query 21: suppliers who kept orders waiting.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: tpch-q21
spec:
  volumes:
    - {name: tables, claimName: tpch-tables, readOnly: true}
    - {name: results, claimName: tpch-results}
  steps:
    - read: {path: tables/nation}
    - name: nation
      filter: n_name = 'SAUDI ARABIA'
    - read: {path: tables/supplier}
    - name: suppliers
      join: {with: nation, type: semi, match: s_nationkey = n_nationkey}
    - read: {path: tables/orders}
    - name: finished
      filter: o_orderstatus = 'F'
    - name: lines
      read: {path: tables/lineitem}
    - name: late
      filter: l_receiptdate > l_commitdate
    - join: {with: suppliers, type: semi, match: l_suppkey = s_suppkey}
    - name: waiting
      join: {with: finished, type: semi, match: l_orderkey = o_orderkey}
    - name: shared
      join:
        with: lines
        type: semi
        match: waiting.l_orderkey = lines.l_orderkey AND waiting.l_suppkey <> lines.l_suppkey
    - join:
        with: late
        type: anti
        match: shared.l_orderkey = late.l_orderkey AND shared.l_suppkey <> late.l_suppkey
    - join: {with: suppliers, match: l_suppkey = s_suppkey}
    - aggregate:
        by: [s_name]
        compute: [count(*) AS numwait]
    - sort: {by: [numwait DESC, s_name]}
    - limit: 100
    - write: {path: results/q21, mode: overwrite}
