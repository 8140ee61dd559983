# Compares the ledger with the bank's export, and writes what agrees and what does not.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: reconcile
spec:
  volumes:
    - {name: exports, claimName: exports, readOnly: true}
    - {name: output, claimName: output}
  steps:
    - name: bank
      read:
        path: exports/bank.csv
        columns: [reference VARCHAR, booked DATE, "amount DECIMAL(12,2)"]
        options: {delimiter: ";", decimalSeparator: ",", thousandsSeparator: ".", dateFormat: "%d.%m.%Y"}
    - name: ledger
      read:
        path: exports/ledger.csv
        columns: [reference VARCHAR, "amount DECIMAL(12,2)"]
    - name: compared
      join:
        with: bank
        type: full
        using: [reference]
        select: [reference, ledger.amount AS expected, bank.amount AS paid, booked]
    - filter: expected = paid
    - write: {path: output/settled, mode: overwrite}
    - from: compared
      filter: expected IS DISTINCT FROM paid
    - select:
        - "*"
        - CASE WHEN paid IS NULL THEN 'unpaid' WHEN expected IS NULL THEN 'unknown' ELSE 'differs' END AS problem
    - sort: {by: [reference]}
    - write: {path: output/differences, format: csv, mode: overwrite}
    - show: 10
