# Rewrites many small JSON Lines files as one Parquet file for each day, replacing only the days that it reads.
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata:
  name: compact
spec:
  volumes:
    - {name: events, claimName: events, readOnly: true}
    - {name: output, claimName: output}
  steps:
    - read: {path: events}
    - repartition: {by: [day]}
    - write:
        path: output/events
        partitionBy: [day]
        sortBy: [sensor, reading]
        targetFileSize: 256Mi
        mode: overwritePartitions
