# What "drover plan" reads, for the identity that checks pull requests. It can write nothing.
# Put that identity in the group drover:plan, and change the namespace if Drover's is another.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: drover-plan }
rules:
  - { apiGroups: [drover.dev], resources: [nodegroups, nodesets, nodeclasses, nodemaintenances], verbs: [get, list] }
  - { apiGroups: [""], resources: [nodes], verbs: [get, list] }
  - { apiGroups: [""], resources: [pods], verbs: [list] }
  - { apiGroups: [apps], resources: [daemonsets], verbs: [get, list] }
  - { apiGroups: [apps], resources: [deployments, statefulsets], verbs: [list] }
  - { apiGroups: [batch], resources: [cronjobs, jobs], verbs: [list] }
  - { apiGroups: [""], resources: [configmaps], resourceNames: [cluster-autoscaler-status], verbs: [get] }
  - { apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list] }
  # This role names Drover's namespace.
  - { apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [drover-policy], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: drover-plan }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: drover-plan }
subjects: [{ apiGroup: rbac.authorization.k8s.io, kind: Group, name: "drover:plan" }]
---
# Drover's own role to list volumes, devices, Services and the objects that select Nodes. If you set `dependents`,
# bind drover-more-dependents too.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: drover-plan-dependents }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: drover-dependents }
subjects: [{ apiGroup: rbac.authorization.k8s.io, kind: Group, name: "drover:plan" }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: drover-plan, namespace: drover-system }
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [drover-pause, drover-accepted, drover-pools, drover-rollouts]
    verbs: [get]
  - { apiGroups: [apps], resources: [controllerrevisions], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: drover-plan, namespace: drover-system }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: drover-plan }
subjects: [{ apiGroup: rbac.authorization.k8s.io, kind: Group, name: "drover:plan" }]
