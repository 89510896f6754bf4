{{- /* What the values' schema cannot say. */}}
{{- if and .Values.external.webhookUrl (ne .Values.mode "external") }}
{{- fail "external.webhookUrl is only for mode: external; set that mode, or remove the URL" }}
{{- end }}
{{- if and .Values.webhook.certManager.enabled (ne .Values.mode "webhook") }}
{{- fail "webhook.certManager.enabled is only for mode: webhook; set that mode, or switch it off" }}
{{- end }}
{{- if and .Values.monitoring.serviceMonitor (ne .Values.mode "webhook") }}
{{- fail "monitoring.serviceMonitor needs mode: webhook, since no other has a pod to scrape" }}
{{- end }}
{{- if and .Values.monitoring.prometheusRule (eq .Values.mode "external") }}
{{- fail "monitoring.prometheusRule has nothing to watch in mode: external; use the alarms of the host that runs the functions" }}
{{- end }}
{{- $port := .Values.webhook.port | default 8443 | int }}
{{- if and .Values.webhook.hostNetwork (or (lt $port 1024) (eq $port 10250)) }}
{{- fail "webhook.port cannot be below 1024, or the kubelet's 10250, together with webhook.hostNetwork; choose a port that is free on the Nodes" }}
{{- end }}
