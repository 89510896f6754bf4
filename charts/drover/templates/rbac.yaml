{{- /* Written by "npm run chart" from shared/manifests. Do not edit. */}}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: drover
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: drover
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: drover-ledger
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: drover
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-maintenance-requester
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - drover.dev
    resources:
      - nodemaintenances
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-policy
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: drover-policy
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:admit
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:interruption
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-nodes
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - ''
    resources:
      - nodes
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - ''
    resources:
      - pods
    verbs:
      - list
      - delete
  - apiGroups:
      - ''
    resources:
      - pods/eviction
    verbs:
      - create
  - apiGroups:
      - apps
    resources:
      - daemonsets
    verbs:
      - get
  - apiGroups:
      - apps
    resources:
      - daemonsets
      - deployments
      - statefulsets
    verbs:
      - list
  - apiGroups:
      - batch
    resources:
      - cronjobs
      - jobs
    verbs:
      - list
  - apiGroups:
      - drover.dev
    resources:
      - nodemaintenances
    verbs:
      - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-nodes
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: drover-nodes
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:interruption
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-dependents
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - node.k8s.io
    resources:
      - runtimeclasses
    verbs:
      - list
  - apiGroups:
      - ''
    resources:
      - persistentvolumes
      - persistentvolumeclaims
      - services
    verbs:
      - list
  - apiGroups:
      - storage.k8s.io
    resources:
      - storageclasses
    verbs:
      - list
  - apiGroups:
      - resource.k8s.io
    resources:
      - resourceclaims
      - resourceclaimtemplates
      - deviceclasses
      - resourceslices
    verbs:
      - list
  - apiGroups:
      - metallb.io
    resources:
      - bgppeers
      - bgpadvertisements
      - l2advertisements
    verbs:
      - list
  - apiGroups:
      - frrk8s.metallb.io
    resources:
      - frrconfigurations
    verbs:
      - list
  - apiGroups:
      - crd.projectcalico.org
    resources:
      - bgppeers
      - ippools
      - felixconfigurations
    verbs:
      - list
  - apiGroups:
      - projectcalico.org
    resources:
      - bgppeers
      - ippools
      - felixconfigurations
    verbs:
      - list
  - apiGroups:
      - cilium.io
    resources:
      - ciliumbgpclusterconfigs
      - ciliumbgppeeringpolicies
      - ciliuml2announcementpolicies
      - ciliumnodeconfigs
      - ciliumegressgatewaypolicies
      - ciliumclusterwidenetworkpolicies
    verbs:
      - list
  - apiGroups:
      - kueue.x-k8s.io
    resources:
      - resourceflavors
    verbs:
      - list
  - apiGroups:
      - machineconfiguration.openshift.io
    resources:
      - machineconfigpools
    verbs:
      - list
  - apiGroups:
      - karpenter.sh
    resources:
      - nodepools
    verbs:
      - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-dependents
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: drover-dependents
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:interruption
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drover-autoscaler
  namespace: kube-system
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - get
    resourceNames:
      - cluster-autoscaler-status
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-autoscaler
  namespace: kube-system
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: drover-autoscaler
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:interruption
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-status
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - drover.dev
    resources:
      - nodesets
      - nodeclasses
    verbs:
      - get
      - list
  - apiGroups:
      - drover.dev
    resources:
      - nodegroups/status
      - nodesets/status
      - nodemaintenances/status
    verbs:
      - patch
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    verbs:
      - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-status
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: drover-status
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drover-pause
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - get
    resourceNames:
      - drover-pause
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-pause
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: drover-pause
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:admit
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:interruption
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drover-rollouts
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - get
    resourceNames:
      - drover-accepted
      - drover-rollouts
  - apiGroups:
      - apps
    resources:
      - controllerrevisions
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-rollouts
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: drover-rollouts
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:admit
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:interruption
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drover-history
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - update
    resourceNames:
      - drover-accepted
      - drover-rollouts
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - get
      - update
    resourceNames:
      - drover-pools
  - apiGroups:
      - apps
    resources:
      - controllerrevisions
    verbs:
      - list
      - create
      - patch
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-history
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: drover-history
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-watch
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - ''
    resources:
      - nodes
    verbs:
      - watch
  - apiGroups:
      - drover.dev
    resources:
      - nodegroups
      - nodemaintenances
    verbs:
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-watch
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: drover-watch
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drover-watch
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - list
      - watch
    resourceNames:
      - drover-accepted
      - drover-pause
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - update
    resourceNames:
      - drover
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-watch
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: drover-watch
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drover-events
  namespace: default
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - ''
    resources:
      - events
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-events
  namespace: default
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: drover-events
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:interruption
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drover-state
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - get
      - update
    resourceNames:
      - drover-ledger
      - drover-sweep
  - apiGroups:
      - ''
    resources:
      - configmaps
    verbs:
      - create
  - apiGroups:
      - ''
    resources:
      - namespaces
    verbs:
      - get
    resourceNames:
      - {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-state
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: drover-state
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:interruption
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
{{- if .Values.deckhouse }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-policy
  annotations:
    drover.dev/namespace: {{ .Release.Namespace | quote }}
    drover.dev/dependents: {{ join "," .Values.dependents | quote }}
    drover.dev/mode: {{ .Values.mode }}
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - drover.dev
    resources:
      - nodegroups
    verbs:
      - list
  - apiGroups:
      - deckhouse.io
    resources:
      - nodegroups
    verbs:
      - list
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterroles
    verbs:
      - get
    resourceNames:
      - drover-policy
{{- else }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-policy
  annotations:
    drover.dev/namespace: {{ .Release.Namespace | quote }}
    drover.dev/dependents: {{ join "," .Values.dependents | quote }}
    drover.dev/mode: {{ .Values.mode }}
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - drover.dev
    resources:
      - nodegroups
    verbs:
      - list
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterroles
    verbs:
      - get
    resourceNames:
      - drover-policy
{{- end }}
{{- if .Values.nodeSets }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-node-sets
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - ''
    resources:
      - nodes
    verbs:
      - create
      - delete
  - apiGroups:
      - ''
    resources:
      - nodes/status
    verbs:
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-node-sets
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: drover-node-sets
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-heartbeat
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - ''
    resources:
      - nodes
    verbs:
      - list
  - apiGroups:
      - ''
    resources:
      - nodes/status
    verbs:
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-heartbeat
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: drover-heartbeat
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:heartbeat
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: drover-heartbeat
  namespace: kube-node-lease
  labels:
    app.kubernetes.io/name: drover
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: drover-heartbeat
  namespace: kube-node-lease
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: drover-heartbeat
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:heartbeat
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
{{- if .Values.readObjects }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-read-objects
  labels:
    app.kubernetes.io/name: drover
rules: {{- include "drover.readObjects" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-read-objects
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: drover-read-objects
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:interruption
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
{{- if .Values.dependents }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-more-dependents
  labels:
    app.kubernetes.io/name: drover
rules: {{- include "drover.dependents" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-more-dependents
  labels:
    app.kubernetes.io/name: drover
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: drover-more-dependents
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:reconcile
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: drover:interruption
  - kind: ServiceAccount
    name: drover
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
