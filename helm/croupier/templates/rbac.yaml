apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "croupier.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "croupier.labels" . | nindent 4 }}
{{- /* A Role in each listed namespace, or else one ClusterRole. */}}
{{- range $namespace := .Values.watchNamespaces | default (list "") }}
{{- $kind := ternary "ClusterRole" "Role" (empty $namespace) }}
{{- $name := include "croupier.name" $ }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "croupier.labels" $ | nindent 4 }}
rules:
  # The patch is for the annotation that keeps a job from writing again when it is restored from a backup.
  - apiGroups: [croupier.dev]
    resources: [shufflejobs]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [croupier.dev]
    resources: [scheduledshufflejobs]
    verbs: [get, list, watch]
  - apiGroups: [croupier.dev]
    resources: [shufflejobs/status, scheduledshufflejobs/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods, persistentvolumeclaims]
    verbs: [get, list, watch, create, delete]
  # Each job's token and key. No list or watch, which would hand over every Secret without its name being known.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, delete]
  # Only events say why a volume cannot be provisioned or mounted.
  - apiGroups: [""]
    resources: [events]
    verbs: [list, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name }}
  {{- with $namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "croupier.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ $name }}
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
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
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ include "croupier.name" . }}]
    # Only who may delete an object may change its owner.
    verbs: [get, update, patch, delete]
  # For the Lease's owner reference.
  - apiGroups: [""]
    resources: [serviceaccounts]
    resourceNames: [{{ include "croupier.name" . }}]
    verbs: [get]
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
