# Spark's driver, in a pod the size of Croupier's. It asks Kubernetes for its executors itself.
apiVersion: v1
kind: Pod
metadata: {name: spark}
spec:
  serviceAccountName: spark
  restartPolicy: Never
  containers:
    - name: driver
      image: localhost/spark:benchmark
      command: [java, -Xmx640m, -XX:+UseParallelGC, -cp, "@/app/jib-classpath-file", dev.croupier.benchmarks.SparkDriver, JOB]
      env:
        - {name: JDK_JAVA_OPTIONS, value: OPTIONS}
        - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
      resources: {requests: {cpu: 250m, memory: 1Gi}, limits: {memory: 1Gi}}
      volumeMounts: [{name: tables, mountPath: /tables}, {name: results, mountPath: /results}]
  volumes:
    - {name: tables, persistentVolumeClaim: {claimName: tpch-tables}}
    - {name: results, persistentVolumeClaim: {claimName: tpch-results}}
