{{- if dig "aggregateRoles" true .Values.AsMap }}
{{- /* Releases in several namespaces may have one name. */}}
{{- $name := printf "%s:%s" (include "croupier.name" .) .Release.Namespace }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}:view
  labels: {{- include "croupier.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [croupier.dev]
    resources: [shufflejobs, shufflejobs/status, scheduledshufflejobs, scheduledshufflejobs/status]
    verbs: [get, list, watch]
---
# Kubernetes folds view into edit, and edit into admin. Whoever has edit can already create pods.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}:edit
  labels: {{- include "croupier.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [croupier.dev]
    resources: [shufflejobs, scheduledshufflejobs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
{{- end }}
