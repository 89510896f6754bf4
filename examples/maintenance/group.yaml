# The terms on which any Node may be taken out of service. See docs/guides/maintenance.md.
apiVersion: drover.dev/v1
kind: NodeGroup
metadata:
  name: maintenance
spec:
  nodes: {}
  exclude:
    - roles: [control-plane]
  cordon:
    maxUnavailable: 1
    topologyKey: topology.kubernetes.io/zone
    # The next Node waits until the storage pods are back, and the pods that were moved have found a Node.
    startWhen:
      podsReady: [{ matchLabels: { app: storage } }]
      noPendingPods: {}
    uncordonWhen:
      conditions: [{ type: Ready, for: 2m }]
    drain:
      pods:
        - matchExpressions: [{ key: batch.kubernetes.io/job-name, operator: Exists }]
          action: Wait
