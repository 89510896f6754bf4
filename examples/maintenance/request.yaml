# Drains each worker in turn, hands it to the DaemonSet in reboot.yaml, and returns it once it has rebooted.
apiVersion: drover.dev/v1
kind: NodeMaintenance
metadata:
  name: kernel-update
spec:
  nodes:
    matchExpressions: [{ key: node-role.kubernetes.io/control-plane, operator: DoesNotExist }]
  reason: Kernel update
  whileDrained:
    labels: { example.com/reboot: now }
  doneWhen: { rebooted: true }
