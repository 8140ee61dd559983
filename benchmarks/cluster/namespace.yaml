# What both peers need. The test cluster's nodes see this machine's folders.
apiVersion: v1
kind: Namespace
metadata: {name: croupier-benchmark}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: words}
data: {words.txt: "ace\nace\nace"}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: croupier-benchmark-tables}
spec: {accessModes: [ReadWriteMany], capacity: {storage: 10Gi}, hostPath: {path: TABLES}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: croupier-benchmark-results}
spec: {accessModes: [ReadWriteMany], capacity: {storage: 10Gi}, hostPath: {path: RESULTS}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: tpch-tables}
spec:
  {volumeName: croupier-benchmark-tables, storageClassName: "", accessModes: [ReadWriteMany], resources: {requests: {storage: 10Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: tpch-results}
spec:
  {volumeName: croupier-benchmark-results, storageClassName: "", accessModes: [ReadWriteMany], resources: {requests: {storage: 10Gi}}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: spark}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: spark}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects: [{kind: ServiceAccount, name: spark, namespace: croupier-benchmark}]
