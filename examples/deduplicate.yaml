# Turns a change log into the current table: each account's latest change, unless that deleted it.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: deduplicate
spec:
  volumes:
    - {name: changes, claimName: changes, readOnly: true}
    - {name: output, claimName: output}
  steps:
    - read: {path: changes}
    - distinct:
        by: [account]
        orderBy: [sequence DESC]
    - filter: operation <> 'delete'
    - select: ["* EXCLUDE (operation, sequence)"]
    - sort: {by: [account]}
    - write: {path: output/accounts, format: csv, mode: overwrite}
    - show: 10
