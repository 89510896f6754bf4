# webhook:  a Deployment shapes Nodes as they join, and sweeps.
# cronjob:  a sweep each minute, and no pod in between.
# external: only the cluster's side, for functions that run elsewhere, such as on Lambda.
mode: webhook

image:
  repository: registry.example.com/drover
  tag: "" # TAG or TAG@sha256:DIGEST; default: the chart's appVersion
  pullPolicy: IfNotPresent
  pullSecrets: []

# What the API server does when a group without a rollout spreads a NoExecute taint: warn or deny.
# Drover evicts ahead of such a taint either way; deny makes its author choose the pace.
guard: warn
# Grants the right to create and delete Nodes, which NodeSets need.
nodeSets: false
# Also reads deckhouse.io NodeGroups.
deckhouse: false
# RBAC rules for what `objects` in a startWhen may read. Each grants get, such as
# - { apiGroups: [ceph.rook.io], resources: [cephclusters] }
readObjects: []
# More kinds whose objects select Nodes, each as RESOURCE.GROUP, such as clusterpolicies.nvidia.com. Each grants list.
dependents: []
# false if something else installs the CRDs. An uninstall never deletes them.
crds: true
# info, warn, error or "off", which needs its quotes.
logLevel: info

webhook:
  replicas: 2
  # The API server must be able to reach the pods on this port. A private GKE cluster lets through 443 and 10250.
  port: 8443
  # For an API server that can reach the Nodes but not the pods' network, as on EKS with an overlay network.
  hostNetwork: false
  # Above 10m, the alert DroverSweepStopped fires.
  sweepInterval: 1m
  # Each pod makes its own certificate, and renews it after two thirds of this.
  certificateLifetime: 30d
  certManager:
    enabled: false
    # Default: a self-signed Issuer that the chart makes.
    issuerRef: {}

cronjob:
  schedule: "* * * * *"

external:
  # https://HOST/admit/TOKEN. It is a secret, so pass it with every install and upgrade. Empty: no webhook.
  webhookUrl: ""
  # In PEM, unless the certificate is from a public CA.
  caBundle: ""

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor: false
  prometheusRule: false
  # A ConfigMap with the label grafana_dashboard.
  dashboard: false
  # For those three objects, so that your Prometheus selects them.
  labels: {}

resources:
  requests: { cpu: 50m, memory: 128Mi }
  limits: { memory: 512Mi }
# Drover is what lifts taints and ends cordons, so it must be able to start behind any of them.
tolerations:
  - { key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 30 }
  - { key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 30 }
  - { operator: Exists, effect: NoExecute }
  - { operator: Exists, effect: NoSchedule }
# true, false, or auto, which looks for the API karpenter.sh/v1. Karpenter evicts no pod that tolerates every NoSchedule
# taint, so beside it that toleration covers only the join taint, a cordon, the control plane and CriticalAddonsOnly.
karpenter: auto
nodeSelector:
  kubernetes.io/os: linux
# The pods' affinity. By default they prefer to keep apart, and off Karpenter's Nodes and Spot Nodes. Each list that you
# give replaces the chart's list of that name. The pods stay off virtual Nodes in any case.
affinity: {}
# With a system class the chart adds the ResourceQuota that GKE asks for.
priorityClassName: system-cluster-critical
podAnnotations: {}
podLabels: {}
# More variables for the container, such as HTTPS_PROXY.
env: []
