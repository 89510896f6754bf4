apiVersion: drover.dev/v1
kind: PolicyTest
metadata: { name: a-worker-is-labelled-by-what-it-is }
spec:
  policy: [../labels]
  steps:
    - join:
        name: w-r7-1
        labels:
          topology.kubernetes.io/zone: eu-west-1a
          node.kubernetes.io/instance-type: m5.2xlarge
          legacy.example.com/rack: seven
        capacity: { memory: 31Gi }
    - join: { name: w-r9-4, capacity: { memory: 120Gi } }
    - expect:
        nodes: { names: [w-r7-1] }
        match:
          matchLabels:
            example.com/rack: r7
            example.com/zone: 1a
            example.com/family: m5
            example.com/asset: A-1001
            example.com/memory: medium
          matchExpressions: [{ key: legacy.example.com/rack, operator: DoesNotExist }]
    - expect:
        nodes: { names: [w-r9-4] }
        match: { matchLabels: { example.com/asset: unknown, example.com/memory: large } }
