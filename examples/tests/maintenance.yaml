apiVersion: drover.dev/v1
kind: PolicyTest
metadata: { name: the-next-reboot-waits-for-the-storage-pod }
spec:
  policy: [../maintenance/group.yaml, ../maintenance/request.yaml]
  fleet: [storage-fleet.yaml]
  steps:
    - wait: 2m
    - expect: { nodes: { names: [s-1] }, cordoned: true, match: { matchLabels: { example.com/reboot: now } } }
    - wait: 30m
    - expect: { nodes: { names: [s-2] }, cordoned: false }
    - set: { nodes: { names: [s-1] }, rebooted: true }
    - wait: 4m
    - expect: { nodes: { matchLabels: { example.com/reboot: now } }, match: { names: [s-2] } }
