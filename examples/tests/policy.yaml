# Run with: drover test examples/tests
apiVersion: drover.dev/v1
kind: PolicyTest
metadata: { name: a-gpu-node-takes-no-pod-until-its-driver-is-up }
spec:
  policy: [../policy]
  steps:
    - join: { name: gpu-1, labels: { example.com/group: gpu } }
    - expect:
        nodes: { names: [gpu-1] }
        match:
          roles: [gpu]
          matchLabels: { team: ml }
          taints: [{ key: nvidia.com/gpu }, { key: example.com/driver }]
    - set: { nodes: { names: [gpu-1] }, allocatable: { nvidia.com/gpu: 1 } }
    - wait: 1m
    - expect:
        nodes: { names: [gpu-1] }
        match: { not: { taints: [{ key: example.com/driver }] } }
---
apiVersion: drover.dev/v1
kind: PolicyTest
metadata: { name: deadlocked-workers-are-cordoned-within-the-budget }
spec:
  policy: [../policy]
  steps:
    - join: { name: w, count: 20, labels: { example.com/group: workers } }
    - set: { nodes: { names: [w-1, w-2, w-3] }, conditions: [{ type: KernelDeadlock }] }
    - wait: 4m
    - expect: { nodes: {}, cordoned: false }
    - wait: 2m
    - expect: { nodes: {}, cordoned: true, count: 2 }
    - set: { nodes: {}, conditions: [{ type: KernelDeadlock, status: "False" }] }
    - wait: 54m
    - expect: { nodes: {}, cordoned: false }
