{{- if eq .Values.mode "webhook" }}
{{- $certManager := .Values.webhook.certManager.enabled }}
{{- /* "helm upgrade --reuse-values" from a chart without the value brings no default. */}}
{{- $port := .Values.webhook.port | default 8443 | int }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: drover
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "drover.labels" . | nindent 4 }}
spec:
  # Every replica answers admissions. A Lease picks the one that sweeps and watches, only to save work.
  replicas: {{ .Values.webhook.replicas }}
  strategy:
    {{- if .Values.webhook.hostNetwork }}
    # Two pods cannot share a Node's port, so one more may have nowhere to start.
    rollingUpdate: { maxUnavailable: 1, maxSurge: 0 }
    {{- else }}
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
    {{- end }}
  selector:
    matchLabels:
      {{- include "drover.labels" . | nindent 6 }}
  template:
    metadata:
      {{- include "drover.podMetadata" . | nindent 6 }}
    spec:
      {{- include "drover.pod" . | nindent 6 }}
      {{- if .Values.webhook.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- else if lt $port 1024 }}
      # This holds only inside the pod's own network.
      securityContext:
        sysctls:
          - { name: net.ipv4.ip_unprivileged_port_start, value: {{ $port | quote }} }
      {{- end }}
      terminationGracePeriodSeconds: 35
      containers:
        - {{- include "drover.container" . | nindent 10 }}
          args:
            - serve
            - --host=0.0.0.0
            - --port={{ $port }}
            - --open-admit
            - --sweep-interval={{ .Values.webhook.sweepInterval }}
            {{- if $certManager }}
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            {{- else }}
            - --tls-self-signed={{ include "drover.host" . }}
            - --tls-lifetime={{ .Values.webhook.certificateLifetime }}
            {{- end }}
          ports:
            - { name: https, containerPort: {{ $port }} }
          lifecycle:
            # The API server goes on calling a pod for a moment after it is told to stop.
            preStop:
              sleep: { seconds: 5 }
          readinessProbe:
            httpGet: { path: /readyz, port: https, scheme: HTTPS }
            periodSeconds: 3
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: https, scheme: HTTPS }
            initialDelaySeconds: 30
            timeoutSeconds: 5
          {{- if $certManager }}
          volumeMounts:
            - { name: tls, mountPath: /tls, readOnly: true }
      volumes:
        - name: tls
          secret: { secretName: drover-tls }
          {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: drover
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "drover.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "drover.labels" . | nindent 4 }}
  ports:
    - { name: https, port: 443, targetPort: https }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: drover
  namespace: {{ .Release.Namespace | quote }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "drover.labels" . | nindent 6 }}
{{- end }}
