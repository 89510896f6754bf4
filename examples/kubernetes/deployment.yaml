# The webhook and the sweep as pods. docs/deploy.md makes the two Secrets, and `drover manifests` the service account.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: drover
  namespace: drover-system
spec:
  # Every replica answers admissions. A Lease picks the one that sweeps and watches, only to save work.
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: drover, app.kubernetes.io/component: serve }
  template:
    metadata:
      labels: { app.kubernetes.io/name: drover, app.kubernetes.io/component: serve }
    spec:
      serviceAccountName: drover
      terminationGracePeriodSeconds: 35
      # Drover is what lifts this taint and ends cordons, so it must be able to start behind both.
      tolerations:
        - { key: node.kubernetes.io/unschedulable, operator: Exists }
        - { key: startup-taint.cluster-autoscaler.kubernetes.io/drover, operator: Exists }
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            # EKS, Karpenter and kops put this label on the Nodes that they are about to remove.
            - weight: 100
              preference:
                matchExpressions:
                  - { key: node.kubernetes.io/exclude-from-external-load-balancers, operator: DoesNotExist }
            # This must weigh less, or Karpenter would launch no Node for the pod.
            - weight: 99
              preference:
                matchExpressions:
                  - { key: node.kubernetes.io/exclude-from-external-load-balancers, operator: DoesNotExist }
                  - { key: karpenter.sh/nodepool, operator: DoesNotExist }
                  - { key: eks.amazonaws.com/capacityType, operator: NotIn, values: [SPOT] }
                  - { key: cloud.google.com/gke-spot, operator: NotIn, values: ["true"] }
                  - { key: kubernetes.azure.com/scalesetpriority, operator: NotIn, values: [spot] }
        # This counts a pod that is stopping too, so that its successor does not return to a Node that is being drained.
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: { app.kubernetes.io/name: drover, app.kubernetes.io/component: serve }
      containers:
        - name: drover
          image: registry.example.com/drover:0.1.0
          args:
            - serve
            - --host=0.0.0.0
            - --port=8443
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            - --sweep-interval=1m
          env:
            - name: DROVER_ADMIT_TOKEN
              valueFrom:
                secretKeyRef: { name: drover-tokens, key: admit }
          ports:
            - { name: https, containerPort: 8443 }
          lifecycle:
            # The API server goes on calling a pod for a moment after it is told to stop.
            preStop:
              sleep: { seconds: 5 }
          readinessProbe:
            httpGet: { path: /healthz, port: https, scheme: HTTPS }
          livenessProbe:
            httpGet: { path: /healthz, port: https, scheme: HTTPS }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 50m, memory: 128Mi }
            limits: { memory: 512Mi }
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
          volumeMounts:
            - { name: tls, mountPath: /tls, readOnly: true }
      volumes:
        - name: tls
          secret: { secretName: drover-tls }
---
apiVersion: v1
kind: Service
metadata:
  name: drover
  namespace: drover-system
spec:
  selector: { app.kubernetes.io/name: drover, app.kubernetes.io/component: serve }
  ports:
    - { name: https, port: 443, targetPort: https }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: drover
  namespace: drover-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: drover, app.kubernetes.io/component: serve }
