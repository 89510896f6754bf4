{{- /* Written by "npm run chart" from shared/manifests. Do not edit. */}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: drover-kubelets
  labels:
    app.kubernetes.io/name: drover
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ''
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - nodes
          - nodes/status
        scope: Cluster
  matchConditions:
    - name: kubelets-only
      expression: '''system:nodes'' in request.userInfo.?groups.orValue([]) && request.userInfo.?username.orValue('''').startsWith(''system:node:'')'
  variables:
    - name: after
      expression: object.metadata.?annotations.orValue({})
    - name: before
      expression: 'oldObject == null ? {} : oldObject.metadata.?annotations.orValue({})'
  validations:
    - expression: request.operation != 'CREATE' || variables.after.all(key, !(key.startsWith('drover.dev/') || key == 'node-manager.deckhouse.io/last-applied-node-template') || key == 'drover.dev/state')
      message: a kubelet may not register with drover.dev/ annotations or node-manager.deckhouse.io/last-applied-node-template
      reason: Forbidden
    - expression: request.operation == 'CREATE' || (variables.before.all(key, !(key.startsWith('drover.dev/') || key == 'node-manager.deckhouse.io/last-applied-node-template') || key in variables.after) && variables.after.all(key, !(key.startsWith('drover.dev/') || key == 'node-manager.deckhouse.io/last-applied-node-template') || (key in variables.before && variables.before[key] == variables.after[key])))
      message: a kubelet may not change drover.dev/ annotations or node-manager.deckhouse.io/last-applied-node-template
      reason: Forbidden
    - expression: object.metadata.?labels[?'karpenter.sh/registered'].orValue('') != 'true' || (oldObject != null && oldObject.metadata.?labels[?'karpenter.sh/registered'].orValue('') == 'true')
      message: a kubelet may not set the label karpenter.sh/registered
      reason: Forbidden
    - expression: request.operation == 'CREATE' || !oldObject.?spec.?unschedulable.orValue(false) || object.?spec.?unschedulable.orValue(false) || !variables.before[?'drover.dev/state'].orValue('').contains('"cordon":{"owned":')
      message: a kubelet may not uncordon a Node that Drover keeps cordoned
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: drover-kubelets
  labels:
    app.kubernetes.io/name: drover
spec:
  policyName: drover-kubelets
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: drover-no-execute
  labels:
    app.kubernetes.io/name: drover
spec:
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
      - apiGroups:
          - drover.dev
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - nodegroups
  matchConditions:
    - name: not-paced
      expression: '!has(object.spec.rollout)'
  variables:
    - name: now
      expression: 'object.spec.?mode.orValue(''Enforce'') == ''Enforce'' && object.spec.?appliedBy.orValue(''Drover'') == ''Drover'' ? object.spec.?template.?taints.orValue([]).filter(t, t.effect == ''NoExecute'').map(t, t.key + ''='' + t.?value.orValue('''')) : []'
    - name: was
      expression: 'oldObject == null ? [] : (oldObject.spec.?mode.orValue(''Enforce'') == ''Enforce'' && oldObject.spec.?appliedBy.orValue(''Drover'') == ''Drover'' ? oldObject.spec.?template.?taints.orValue([]).filter(t, t.effect == ''NoExecute'').map(t, t.key + ''='' + t.?value.orValue('''')) : [])'
    - name: kept
      expression: variables.now.exists(taint, taint in variables.was)
  validations:
    - expression: variables.now.all(taint, taint in variables.was)
      message: this group has no rollout and gains a NoExecute taint, so Drover evicts the pods that do not tolerate it at the default pace, 10% of the Nodes at a time; add spec.rollout to choose the pace
    - expression: '!variables.kept || (oldObject.spec.nodes.?matchLabels.orValue({}).all(key, object.spec.nodes.?matchLabels[?key] == optional.of(oldObject.spec.nodes.matchLabels[key])) && oldObject.spec.nodes.?matchExpressions.orValue([]).all(item, item in object.spec.nodes.?matchExpressions.orValue([])) && oldObject.spec.?exclude.orValue([]).all(item, item in object.spec.?exclude.orValue([])) && (!has(oldObject.spec.nodes.names) || (has(object.spec.nodes.names) && (object.spec.nodes.names == oldObject.spec.nodes.names || (size(object.spec.nodes.names) <= 200 && object.spec.nodes.names.all(item, item in oldObject.spec.nodes.names))))) && (!has(oldObject.spec.nodes.roles) || (has(object.spec.nodes.roles) && (object.spec.nodes.roles == oldObject.spec.nodes.roles || (size(object.spec.nodes.roles) <= 200 && object.spec.nodes.roles.all(item, item in oldObject.spec.nodes.roles))))))'
      message: this group has no rollout and may bring its NoExecute taint to more Nodes, so Drover evicts the pods that do not tolerate it at the default pace, 10% of the Nodes at a time; add spec.rollout to choose the pace
    - expression: '!variables.kept || !has(oldObject.spec.rollout) || oldObject.?status.?conditions.orValue([]).exists(c, c.type == ''Ready'' && c.status == ''True'' && c.observedGeneration == oldObject.metadata.generation)'
      message: this group has no rollout and its NoExecute taint has not reached every Node yet, so Drover evicts the pods that do not tolerate it at the default pace, 10% of the Nodes at a time; keep spec.rollout until the group is Ready
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: drover-time-zones
  labels:
    app.kubernetes.io/name: drover
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - drover.dev
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - nodegroups
  variables:
    - name: timeZones0
      expression: object.spec.?cordon.?windows.orValue([]).all(e, timestamp(0).getHours(e.?timeZone.orValue('UTC')) >= 0)
    - name: timeZones1
      expression: object.spec.?startupTaints.orValue([]).all(e, timestamp(0).getHours(e.?until.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(e.?until.?not.?window.?timeZone.orValue('UTC')) >= 0 && e.?until.?anyOf.orValue([]).all(a, timestamp(0).getHours(a.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(a.?not.?window.?timeZone.orValue('UTC')) >= 0))
    - name: timeZones2
      expression: object.spec.?cordon.?rules.orValue([]).all(e, timestamp(0).getHours(e.?when.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(e.?when.?not.?window.?timeZone.orValue('UTC')) >= 0 && e.?when.?anyOf.orValue([]).all(a, timestamp(0).getHours(a.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(a.?not.?window.?timeZone.orValue('UTC')) >= 0))
    - name: timeZones3
      expression: object.spec.?conditionalTemplates.orValue([]).all(e, timestamp(0).getHours(e.?when.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(e.?when.?not.?window.?timeZone.orValue('UTC')) >= 0 && e.?when.?anyOf.orValue([]).all(a, timestamp(0).getHours(a.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(a.?not.?window.?timeZone.orValue('UTC')) >= 0))
    - name: timeZones4
      expression: object.spec.?removeTaints.orValue([]).all(e, timestamp(0).getHours(e.?when.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(e.?when.?not.?window.?timeZone.orValue('UTC')) >= 0 && e.?when.?anyOf.orValue([]).all(a, timestamp(0).getHours(a.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(a.?not.?window.?timeZone.orValue('UTC')) >= 0))
    - name: timeZones5
      expression: object.spec.?removeLabels.orValue([]).all(e, timestamp(0).getHours(e.?when.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(e.?when.?not.?window.?timeZone.orValue('UTC')) >= 0 && e.?when.?anyOf.orValue([]).all(a, timestamp(0).getHours(a.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(a.?not.?window.?timeZone.orValue('UTC')) >= 0))
    - name: timeZones6
      expression: object.spec.?removeAnnotations.orValue([]).all(e, timestamp(0).getHours(e.?when.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(e.?when.?not.?window.?timeZone.orValue('UTC')) >= 0 && e.?when.?anyOf.orValue([]).all(a, timestamp(0).getHours(a.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(a.?not.?window.?timeZone.orValue('UTC')) >= 0))
    - name: timeZones7
      expression: timestamp(0).getHours(object.spec.?cordon.?uncordonWhen.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(object.spec.?cordon.?uncordonWhen.?not.?window.?timeZone.orValue('UTC')) >= 0 && object.spec.?cordon.?uncordonWhen.?anyOf.orValue([]).all(a, timestamp(0).getHours(a.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(a.?not.?window.?timeZone.orValue('UTC')) >= 0)
    - name: timeZones8
      expression: timestamp(0).getHours(object.spec.?rollout.?healthy.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(object.spec.?rollout.?healthy.?not.?window.?timeZone.orValue('UTC')) >= 0 && object.spec.?rollout.?healthy.?anyOf.orValue([]).all(a, timestamp(0).getHours(a.?window.?timeZone.orValue('UTC')) >= 0 && timestamp(0).getHours(a.?not.?window.?timeZone.orValue('UTC')) >= 0)
  validations:
    - expression: variables.timeZones0
    - expression: variables.timeZones1
    - expression: variables.timeZones2
    - expression: variables.timeZones3
    - expression: variables.timeZones4
    - expression: variables.timeZones5
    - expression: variables.timeZones6
    - expression: variables.timeZones7
    - expression: variables.timeZones8
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: drover-time-zones
  labels:
    app.kubernetes.io/name: drover
spec:
  policyName: drover-time-zones
  validationActions:
    - Warn
{{- if eq .Values.guard "deny" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: drover-no-execute
  labels:
    app.kubernetes.io/name: drover
spec:
  policyName: drover-no-execute
  validationActions:
    - Deny
{{- else }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: drover-no-execute
  labels:
    app.kubernetes.io/name: drover
spec:
  policyName: drover-no-execute
  validationActions:
    - Warn
{{- end }}
{{- if or (eq .Values.mode "webhook") .Values.external.webhookUrl }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ include "drover.webhookName" . }}
  labels:
    app.kubernetes.io/name: drover
  annotations:
    {{- include "drover.caInjection" . | nindent 4 }}
webhooks:
  - name: nodes.drover.dev
    admissionReviewVersions:
      - v1
    clientConfig:
      {{- include "drover.clientConfig" . | nindent 6 }}
    rules:
      - apiGroups:
          - ''
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - nodes
        scope: Cluster
    failurePolicy: Ignore
    sideEffects: None
    timeoutSeconds: 5
    reinvocationPolicy: IfNeeded
    matchConditions:
      - name: not-drovers-own-update
        expression: request.operation == 'CREATE' || request.?options.?fieldManager.orValue('') != 'drover'
      - name: not-a-kubelets-update
        expression: request.operation == 'CREATE' || !('system:nodes' in request.userInfo.?groups.orValue([]) && request.userInfo.?username.orValue('').startsWith('system:node:'))
      - name: shape-changed
        expression: request.operation == 'CREATE' || object.metadata.?labels.orValue({}) != oldObject.metadata.?labels.orValue({}) || object.metadata.?annotations.orValue({}) != oldObject.metadata.?annotations.orValue({}) || object.?spec.?taints.orValue([]) != oldObject.?spec.?taints.orValue([]) || object.?spec.?unschedulable.orValue(false) != oldObject.?spec.?unschedulable.orValue(false)
{{- end }}
