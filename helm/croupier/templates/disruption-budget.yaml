{{- if dig "podDisruptionBudget" "enabled" false .Values.AsMap }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "croupier.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "croupier.labels" . | nindent 4 }}
spec:
  # Unlike minAvailable, this never holds up a drain for good, even with one replica.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "croupier.selector" . | nindent 6 }}
{{- end }}
