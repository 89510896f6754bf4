{{- if eq .Values.mode "webhook" }}
{{- if .Values.webhook.certManager.enabled }}
{{- if not .Values.webhook.certManager.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: drover
  namespace: {{ .Release.Namespace | quote }}
spec:
  selfSigned: {}
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: drover
  namespace: {{ .Release.Namespace | quote }}
spec:
  secretName: drover-tls
  dnsNames: [{{ include "drover.host" . }}]
  issuerRef: {{ .Values.webhook.certManager.issuerRef | default (dict "name" "drover") | toJson }}
{{- else }}
---
# Each pod adds its own certificate to the webhook's caBundle.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: drover-certificate
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [drover]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: drover-certificate
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: drover-certificate }
subjects:
  - { kind: ServiceAccount, name: drover, namespace: {{ .Release.Namespace | quote }} }
---
# RBAC cannot name a field. Without this, a pod that was taken over could point the webhook at any resource.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: drover-certificate
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [admissionregistration.k8s.io]
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [mutatingwebhookconfigurations]
  matchConditions:
    - name: drovers-pods-only
      expression: request.userInfo.?username.orValue('') == 'system:serviceaccount:{{ .Release.Namespace }}:drover'
  variables:
    - { name: after, expression: "dyn(object).?webhooks.orValue([])" }
    - { name: before, expression: "dyn(oldObject).?webhooks.orValue([])" }
    # Each of these has two objects, and the fields in which they may differ.
    - name: pairs
      expression: >-
        [
          [dyn(object.metadata), dyn(oldObject.metadata), dyn(['managedFields', 'generation', 'resourceVersion'])],
          [dyn(variables.after[0]), dyn(variables.before[0]), dyn(['clientConfig'])],
          [dyn(variables.after[0].clientConfig), dyn(variables.before[0].clientConfig), dyn(['caBundle'])]
        ]
  validations:
    - expression: >-
        size(variables.after) == 1 && size(variables.before) == 1 && variables.pairs.all(pair,
          pair[0].all(key, key in pair[2] || (key in pair[1] && pair[0][key] == pair[1][key])) &&
          pair[1].all(key, key in pair[2] || key in pair[0]))
      message: Drover's pods may change only the caBundle of their webhook
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: drover-certificate
spec:
  policyName: drover-certificate
  validationActions: [Deny]
{{- end }}
{{- end }}
