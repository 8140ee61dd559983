# Totals the sales so far, every night. Beyond a default StorageClass, it needs only what is in this file.
#
#   kubectl apply -f examples/schedule-cluster.yaml
#   kubectl get ssj,sj
#
# To see a run within a minute:
#
#   kubectl patch ssj nightly-sales --type merge -p '{"spec": {"schedule": "* * * * *"}}'
apiVersion: v1
kind: ConfigMap
metadata:
  name: nightly-sales-input
data:
  sales.csv: |
    shop,sold,amount
    north,2024-03-01,30
    south,2024-03-01,12
    north,2024-03-02,25
---
apiVersion: croupier.dev/v1alpha1
kind: ScheduledShuffleJob
metadata:
  name: nightly-sales
spec:
  schedule: "30 2 * * *"
  timeZone: Europe/Paris
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      volumes:
        - name: data
          configMap: nightly-sales-input
      executors: {max: 1, memory: 512Mi}
      shuffle: {size: 1Gi}
      steps:
        - read: {path: data/sales.csv}
        - filter: sold < $scheduledDate::DATE
        - aggregate:
            by: [shop]
            compute: [sum(amount) AS total]
        - select: [$scheduledDate::DATE AS as_of, shop, total]
        - show: 10
