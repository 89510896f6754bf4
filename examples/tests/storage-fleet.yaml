# Two Nodes, each with a storage pod that is tied to it.
# "kubectl get nodes,pods,deploy,sts,ds,cronjobs,jobs,runtimeclasses,pv,pvc -A -o yaml" prints such a file.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata: { name: s-1, labels: { disk: one } }
    status: { conditions: [{ type: Ready, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z" }] }
  - apiVersion: v1
    kind: Node
    metadata: { name: s-2, labels: { disk: two } }
    status: { conditions: [{ type: Ready, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z" }] }
  - apiVersion: v1
    kind: Pod
    metadata:
      name: storage-0
      labels: { app: storage }
      ownerReferences: [{ apiVersion: apps/v1, kind: StatefulSet, name: storage, uid: storage, controller: true }]
    spec: { nodeName: s-1, nodeSelector: { disk: one } }
    status: { phase: Running, conditions: [{ type: Ready, status: "True" }] }
  - apiVersion: v1
    kind: Pod
    metadata:
      name: storage-1
      labels: { app: storage }
      ownerReferences: [{ apiVersion: apps/v1, kind: StatefulSet, name: storage, uid: storage, controller: true }]
    spec: { nodeName: s-2, nodeSelector: { disk: two } }
    status: { phase: Running, conditions: [{ type: Ready, status: "True" }] }
