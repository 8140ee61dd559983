image:
  # Where croupier-operator and croupier-executor were pushed. The default suits images loaded straight into nodes.
  registry: localhost
  # The chart's appVersion if empty.
  tag: ""
  # For the operator, and for jobs that set none.
  pullPolicy: IfNotPresent

# The rest is for the operator's pod. A job sets its own in spec.pod.
imagePullSecrets: []
resources:
  requests:
    cpu: 100m
    memory: 512Mi
  limits:
    memory: 512Mi
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
