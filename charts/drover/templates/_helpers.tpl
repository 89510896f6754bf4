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
tolerations: {{ toJson .Values.tolerations }}
affinity:
  nodeAffinity:
    # The tolerations must not bring a pod to a Node that stands for no machine.
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions:
            - { key: virtual-kubelet.io/provider, operator: DoesNotExist }
            - { key: type, operator: NotIn, values: [virtual-kubelet] }
    # The pods tolerate a cordon, and the scheduler likes a Node that has just been emptied. EKS, Karpenter and kops put
    # this label on the Nodes that they are about to remove.
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        preference:
          matchExpressions:
            - { key: node.kubernetes.io/exclude-from-external-load-balancers, operator: DoesNotExist }
  # This spreads the pods. Unlike a spread constraint it also counts one that is stopping, so that the successor of an
  # evicted pod does not return to the Node that is being drained.
  podAntiAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        podAffinityTerm:
          topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels:
              {{- include "drover.labels" . | nindent 14 }}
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
