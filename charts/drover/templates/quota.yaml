{{- if and (ne .Values.mode "external") (hasPrefix "system-" (.Values.priorityClassName | default "")) }}
# GKE admits a pod of a system priority class only in a namespace that has a quota for that class. The limit is never
# reached, since it also binds any other such pod in the namespace.
apiVersion: v1
kind: ResourceQuota
metadata:
  name: drover-critical-pods
  namespace: {{ .Release.Namespace | quote }}
spec:
  hard: { pods: 1G }
  scopeSelector:
    matchExpressions:
      - { scopeName: PriorityClass, operator: In, values: [{{ .Values.priorityClassName | quote }}] }
{{- end }}
