# Runs only on a Node that Drover has drained. It stands for your own patching.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: reboot
  namespace: default
spec:
  selector:
    matchLabels: { app: reboot }
  template:
    metadata:
      labels: { app: reboot }
    spec:
      nodeSelector: { example.com/reboot: now }
      # Without this the pod never comes to a Node that has a taint, and that Node stays drained.
      tolerations: [{ operator: Exists }]
      hostPID: true
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 1
      containers:
        - name: reboot
          image: registry.example.com/tools:1 # any image with sh and nsenter
          securityContext: { privileged: true }
          command:
            - sh
            - -ec
            # The pod starts again after the reboot, before Drover has taken the label off. The file outlives that.
            - |
              if ! test -e /state/asked; then
                touch /state/asked && sync
                nsenter --target 1 --mount -- systemctl reboot
              fi
              sleep 86400
          volumeMounts: [{ name: state, mountPath: /state }]
      volumes: [{ name: state, emptyDir: {} }]
