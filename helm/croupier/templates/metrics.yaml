# Every replica, where the other Service has only the leader.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "croupier.name" . | trunc 55 }}-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "croupier.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  selector: {{- include "croupier.selector" . | nindent 4 }}
  ports:
    - name: metrics
      port: 8080
      targetPort: health
{{- if dig "serviceMonitor" "enabled" false .Values.AsMap }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "croupier.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "croupier.labels" . | fromYaml) (.Values.serviceMonitor.labels | default dict) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "croupier.selector" . | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval | default "30s" }}
{{- end }}
