# Only the replica that sweeps reports the gauges, and two may do so around a take-over, hence the max().
groups:
  - name: drover
    rules:
      - alert: DroverSweepStopped
        expr: time() - max(drover_last_complete_sweep_timestamp_seconds) > 600 or absent(drover_last_complete_sweep_timestamp_seconds)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No sweep has reached the last Node lately, so no cordon ends and no rollout moves.
          remedy: Run "drover doctor", and read the log of Drover's pods.
      - alert: DroverWebhookFailing
        expr: >-
          sum(rate(drover_admissions_total{outcome="error"}[10m])) > 0
          or sum(rate(apiserver_admission_webhook_fail_open_count{name="nodes.drover.dev"}[10m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The webhook fails, so Nodes join unshaped until the next sweep.
          remedy: Run "drover doctor", which names a wrong certificate, a missing pod or a policy that cannot be read.
      - alert: DroverGroupInvalid
        expr: max by (group) (drover_group_invalid) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The group {{ $labels.group }} is invalid, so the new Nodes that it may match are held.
          remedy: Mend the fault that "kubectl get nodegroups.drover.dev -o wide" shows.
      - alert: DroverJoinHeld
        expr: max(drover_held_joins) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Nodes keep the join taint, and take no pods.
          remedy: Find them under GATES in "drover nodes"; "drover explain NODE" says what each waits for.
      - alert: DroverDrainStuck
        expr: max(drover_blocked_drains) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: A drain is blocked or has timed out, and keeps its place in the budget.
          remedy: Move or delete the pod that "drover nodes" names under DRAIN, or loosen its PodDisruptionBudget.
      - alert: DroverRolloutStalled
        expr: max by (group) (drover_group_stalled) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: >-
            The group {{ $labels.group }} is Stalled: its edit is held, stopped or undone, a drain is stuck, pods are
            blocked, or a member cannot be updated.
          remedy: >-
            "kubectl get nodegroups.drover.dev {{ $labels.group }} -o wide" names the workload or the Nodes. Mend those, revert
            the edit, or run "drover rollout continue {{ $labels.group }}".
      - alert: DroverPodsBlocked
        expr: max by (group) (drover_blocked_pods) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Pods fit no Node, and would but for the group {{ $labels.group }}.
          remedy: >-
            "kubectl get nodegroups.drover.dev {{ $labels.group }} -o wide" names a pod, and "drover why NAMESPACE/POD" says
            what keeps it off.
      - alert: DroverNodeStaysDrained
        expr: max(drover_longest_drained_seconds) > 7200
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A Node has been drained for two hours, and keeps its place in the budget.
          remedy: Find it under DRAIN in "drover nodes", and see whether the tool that it was handed to has started.
      - alert: DroverMaintenanceStalled
        expr: max(drover_stalled_maintenances) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A NodeMaintenance will not finish by itself.
          remedy: Run "drover maintenance status", which names the Node and the way out.
      - alert: DroverOrphans
        expr: max(drover_orphaned_nodes) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Nodes keep the labels, taints or cordons of a deleted group.
          remedy: Run the "drover release" that "drover doctor" gives, or put the group back.
      - alert: DroverPauseForgotten
        expr: max(drover_paused) > 0
        for: 4h
        labels: { severity: warning }
        annotations:
          summary: Drover has been paused for four hours.
          remedy: Ask the person that "drover doctor" names, then run "drover resume".
