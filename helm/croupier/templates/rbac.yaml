apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "croupier.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "croupier.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "croupier.name" . }}
  labels: {{- include "croupier.labels" . | nindent 4 }}
rules:
  - apiGroups: [croupier.dev]
    resources: [shufflejobs]
    verbs: [get, list, watch]
  - apiGroups: [croupier.dev]
    resources: [shufflejobs/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods, persistentvolumeclaims]
    verbs: [get, list, watch, create, delete]
  # Each job's token. No list or watch, which would hand over every Secret without its name being known.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, delete]
  # Only events say why a volume cannot be provisioned or mounted.
  - apiGroups: [""]
    resources: [events]
    verbs: [list, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "croupier.name" . }}
  labels: {{- include "croupier.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "croupier.name" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "croupier.name" . }}
    namespace: {{ .Release.Namespace | quote }}
