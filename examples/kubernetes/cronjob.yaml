# A sweep each minute, and no pod in between. `drover manifests` makes the service account.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: drover-sweep
  namespace: drover-system
spec:
  schedule: "* * * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 3
  jobTemplate:
    spec:
      # The next minute's Job is the retry.
      backoffLimit: 0
      activeDeadlineSeconds: 600
      template:
        metadata:
          labels: { app.kubernetes.io/name: drover, app.kubernetes.io/component: sweep }
        spec:
          serviceAccountName: drover
          restartPolicy: Never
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
          containers:
            - name: drover
              image: registry.example.com/drover:0.1.0
              args: [reconcile, --timeout, 9m] # a larger fleet is finished by the next Job
              resources:
                requests: { cpu: 50m, memory: 128Mi }
                limits: { memory: 512Mi }
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
                seccompProfile: { type: RuntimeDefault }
