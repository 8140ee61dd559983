{{- define "croupier.jobPods" -}}
{matchExpressions: [{key: croupier.dev/job-uid, operator: Exists}]}
{{- end }}

{{- if dig "networkPolicy" "enabled" false .Values.AsMap }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "croupier.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "croupier.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "croupier.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7077}]
      from:
        - podSelector: {{ include "croupier.jobPods" . }}
          {{- with .Values.watchNamespaces }}
          namespaceSelector:
            matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: {{ toJson . }}}]
          {{- else }}
          namespaceSelector: {}
          {{- end }}
    - ports: [{port: 8080}]
      {{- with .Values.networkPolicy.metricsFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
{{- range .Values.watchNamespaces }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "croupier.name" $ }}-jobs
  namespace: {{ quote . }}
  labels: {{- include "croupier.labels" $ | nindent 4 }}
spec:
  podSelector: {{ include "croupier.jobPods" . }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7078}]
      from:
        - podSelector: {{ include "croupier.jobPods" . }}
{{- end }}
{{- end }}
