{{- /* helm test: a job with a shuffle, which needs the operator, both images, a volume and the network to work. */}}
{{- $name := printf "%s-test" (include "croupier.name" . | trunc 58) }}
{{- $watched := .Values.watchNamespaces | default (list .Release.Namespace) }}
{{- $namespace := ternary .Release.Namespace (first $watched) (has .Release.Namespace $watched) }}
{{- $hook := dict "name" $name "namespace" $namespace }}

{{- define "croupier.testMetadata" -}}
name: {{ .name }}
namespace: {{ .namespace | quote }}
annotations:
  helm.sh/hook: test
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}

{{- define "croupier.testJob" -}}
volumes: [{name: data, configMap: {{ .name }}}]
executors: {max: 1, memory: 512Mi}
driver: {memory: 512Mi}
shuffle: {size: 1Gi}
pod: {imagePullSecrets: {{ toJson .pullSecrets }}}
activeDeadlineSeconds: 240
steps:
  - read: {path: data/words.txt, format: text}
  - aggregate: {by: [line], compute: [count(*) AS total], partitions: 2}
  - show: 5
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "croupier.testMetadata" $hook | nindent 2 }}
data:
  words.txt: "ace\nking\nace\n"
---
apiVersion: croupier.dev/v1alpha1
kind: ShuffleJob
metadata: {{- include "croupier.testMetadata" $hook | nindent 2 }}
    helm.sh/hook-weight: "1"
{{- $spec := include "croupier.testJob" (dict "name" $name "pullSecrets" .Values.imagePullSecrets) | fromYaml }}
spec: {{- mergeOverwrite $spec (dig "test" "jobSpec" dict .Values.AsMap) | toYaml | nindent 2 }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "croupier.testMetadata" $hook | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "croupier.testMetadata" $hook | nindent 2 }}
rules:
  - apiGroups: [croupier.dev]
    resources: [shufflejobs]
    resourceNames: [{{ $name }}]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "croupier.testMetadata" $hook | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ $namespace | quote }}}
---
apiVersion: v1
kind: Pod
metadata: {{- include "croupier.testMetadata" $hook | nindent 2 }}
    helm.sh/hook-weight: "2"
spec:
  restartPolicy: Never
  serviceAccountName: {{ $name }}
  imagePullSecrets: {{- toYaml .Values.imagePullSecrets | nindent 4 }}
  nodeSelector: {{- toYaml .Values.nodeSelector | nindent 4 }}
  tolerations: {{- toYaml .Values.tolerations | nindent 4 }}
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: await-job
      image: {{ printf "%s/croupier-operator:%s" .Values.image.registry (.Values.image.tag | default .Chart.AppVersion) | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      args: [await-job, {{ $name }}]
      resources:
        requests: {cpu: 50m, memory: 256Mi}
        limits: {cpu: "1", memory: 256Mi}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
