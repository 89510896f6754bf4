{{- define "drover.labels" -}}
app.kubernetes.io/name: drover
app.kubernetes.io/component: {{ ternary "serve" "sweep" (eq .Values.mode "webhook") }}
{{- end }}

{{- define "drover.host" -}}
drover.{{ .Release.Namespace }}.svc
{{- end }}

{{- /* A change of mode replaces the object, since the caBundle that the pods put there is not Helm's to remove. */}}
{{- define "drover.webhookName" -}}
{{ ternary "drover" "drover-external" (eq .Values.mode "webhook") }}
{{- end }}

{{- /* It has no caBundle for the Service, so that no sync undoes the one that the pods or cert-manager put there. */}}
{{- define "drover.clientConfig" -}}
{{- if eq .Values.mode "webhook" -}}
service: { namespace: {{ .Release.Namespace | quote }}, name: drover, port: 443, path: /admit }
{{- else -}}
url: {{ .Values.external.webhookUrl | quote }}
{{- with .Values.external.caBundle }}
caBundle: {{ b64enc . }}
{{- end }}
{{- end }}
{{- end }}

{{- define "drover.caInjection" -}}
{{- if and (eq .Values.mode "webhook") .Values.webhook.certManager.enabled -}}
cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/drover
{{- else -}}
{}
{{- end }}
{{- end }}

{{- define "drover.podMetadata" -}}
labels:
  {{- merge (include "drover.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 2 }}
{{- with .Values.podAnnotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "drover.pod" -}}
serviceAccountName: drover
priorityClassName: {{ .Values.priorityClassName | quote }}
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations:
  {{- include "drover.tolerations" . | trim | default "[]" | nindent 2 }}
affinity:
  {{- include "drover.affinity" . | nindent 2 }}
{{- end }}

{{- /*
Karpenter evicts no pod that tolerates karpenter.sh/disrupted:NoSchedule, and a toleration cannot leave a key out. So
beside Karpenter, one for every NoSchedule taint gives way to a list of keys.
*/}}
{{- define "drover.tolerations" -}}
{{- $hasKarpenter := .Capabilities.APIVersions.Has "karpenter.sh/v1" }}
{{- if kindIs "bool" .Values.karpenter }}
{{- $hasKarpenter = .Values.karpenter }}
{{- end }}
{{- range .Values.tolerations }}
{{- if and $hasKarpenter (not .key) (eq (.effect | default "NoSchedule") "NoSchedule") }}
- { key: startup-taint.cluster-autoscaler.kubernetes.io/drover, operator: Exists, effect: NoSchedule }
- { key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule }
- { key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule }
- { key: CriticalAddonsOnly, operator: Exists, effect: NoSchedule }
{{- if not .effect }}
- { operator: Exists, effect: NoExecute }
{{- end }}
{{- else }}
- {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}

{{- define "drover.affinity" -}}
{{- $affinity := mergeOverwrite (include "drover.preferences" . | fromYaml) (.Values.affinity | default dict | deepCopy) }}
{{- /* The tolerations must not bring a pod to a Node that stands for no machine, whichever term it meets. */}}
{{- $isMachine := list
  (dict "key" "virtual-kubelet.io/provider" "operator" "DoesNotExist")
  (dict "key" "type" "operator" "NotIn" "values" (list "virtual-kubelet")) }}
{{- $nodes := $affinity.nodeAffinity | default dict }}
{{- $terms := ($nodes.requiredDuringSchedulingIgnoredDuringExecution | default dict).nodeSelectorTerms | default (list dict) }}
{{- range $terms }}
{{- $_ := set . "matchExpressions" (concat (.matchExpressions | default list) $isMachine) }}
{{- end }}
{{- $_ := set $nodes "requiredDuringSchedulingIgnoredDuringExecution" (dict "nodeSelectorTerms" $terms) }}
{{- set $affinity "nodeAffinity" $nodes | toYaml }}
{{- end }}

{{- /* None is required, so that both pods and the extra one of an update can start on a single Node. */}}
{{- define "drover.preferences" -}}
nodeAffinity:
  preferredDuringSchedulingIgnoredDuringExecution:
    # The pods tolerate a cordon, and the scheduler likes a Node that has just been emptied. EKS, Karpenter and kops put
    # this label on the Nodes that they are about to remove.
    - weight: 100
      preference:
        matchExpressions:
          - { key: node.kubernetes.io/exclude-from-external-load-balancers, operator: DoesNotExist }
    # This must weigh less than the first: Karpenter launches no Node for a pod whose heaviest preference shuns its Nodes.
    - weight: 99
      preference:
        matchExpressions:
          - { key: node.kubernetes.io/exclude-from-external-load-balancers, operator: DoesNotExist }
          - { key: karpenter.sh/nodepool, operator: DoesNotExist }
          - { key: eks.amazonaws.com/capacityType, operator: NotIn, values: [SPOT] }
          - { key: cloud.google.com/gke-spot, operator: NotIn, values: ["true"] }
          - { key: kubernetes.azure.com/scalesetpriority, operator: NotIn, values: [spot] }
# This spreads the pods. Unlike a spread constraint it also counts one that is stopping, so that the successor of an
# evicted pod does not return to the Node that is being drained.
podAntiAffinity:
  preferredDuringSchedulingIgnoredDuringExecution:
    - weight: 100
      podAffinityTerm:
        topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels:
            {{- include "drover.labels" . | nindent 12 }}
{{- end }}

{{- define "drover.container" -}}
name: drover
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
env:
  - { name: DROVER_NAMESPACE, value: {{ .Release.Namespace | quote }} }
  - { name: DROVER_LOG_LEVEL, value: {{ .Values.logLevel | quote }} }
  - { name: DROVER_DECKHOUSE, value: {{ .Values.deckhouse | quote }} }
  {{- range .Values.env }}
  - {{ toJson . }}
  {{- end }}
resources: {{ toJson .Values.resources }}
securityContext:
  runAsNonRoot: true
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
  seccompProfile: { type: RuntimeDefault }
{{- end }}

{{- /* Each entry is an RBAC rule, and only ever grants get. */}}
{{- define "drover.readObjects" -}}
{{- range .Values.readObjects }}
{{- if and (or (has "" .apiGroups) (has "*" .apiGroups)) (or (has "secrets" .resources) (has "*" .resources)) }}
{{- fail "readObjects: Drover reads no Secret; name the resources, without secrets or *" }}
{{- end }}
- {{ merge (dict "verbs" (list "get")) (omit . "verbs") | toJson }}
{{- end }}
{{- end }}

{{- define "drover.dependents" -}}
{{- range .Values.dependents }}
{{- $parts := splitList "." . }}
- {{ dict "apiGroups" (list (join "." (rest $parts))) "resources" (list (first $parts)) "verbs" (list "list") | toJson }}
{{- end }}
{{- end }}
