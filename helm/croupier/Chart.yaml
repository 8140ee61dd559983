apiVersion: v2
name: croupier
description: A Kubernetes operator that runs shuffle jobs as pods.
type: application
version: 0.2.0
appVersion: 0.2.0
# The CRD's rules use CEL's optional values.
kubeVersion: ">=1.30.0-0"
