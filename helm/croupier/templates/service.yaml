# What the pods of every job dial.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "croupier.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "croupier.labels" . | nindent 4 }}
spec:
  selector: {{- include "croupier.selector" . | nindent 4 }}
    # The leader gives its own pod this label.
    croupier.dev/leader: "true"
  # The operator starts a job's pods as soon as it listens, which is before its probe says so.
  publishNotReadyAddresses: true
  ports:
    - name: grpc
      port: 7077
      targetPort: grpc
