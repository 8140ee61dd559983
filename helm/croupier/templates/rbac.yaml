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
    verbs: [get, list, watch, delete]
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
---
# Leader election, and the label that turns the Service to the leader.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "croupier.name" . }}-election
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "croupier.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ include "croupier.name" . }}-election
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "croupier.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "croupier.name" . }}-election
subjects:
  - kind: ServiceAccount
    name: {{ include "croupier.name" . }}
    namespace: {{ .Release.Namespace | quote }}
