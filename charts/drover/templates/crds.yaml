{{- /* Written by "npm run chart" from shared/manifests. Do not edit. */}}
{{- if .Values.crds }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodegroups.drover.dev
  labels:
    app.kubernetes.io/name: drover
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: drover.dev
  scope: Cluster
  names:
    kind: NodeGroup
    listKind: NodeGroupList
    plural: nodegroups
    singular: nodegroup
    categories:
      - drover
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A NodeGroup declares the labels, annotations, taints and cordon policy of the Nodes that it selects.
          type: object
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: What the NodeGroup declares.
              type: object
              properties:
                nodes:
                  type: object
                  properties:
                    matchLabels:
                      description: Labels that the Node has, with these values.
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          message: every key must be a qualified name, such as example.com/team
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 63
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                    matchExpressions:
                      description: Requirements on the Node's labels, all of which hold.
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            description: The label's key.
                          operator:
                            type: string
                            enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                            description: How the label relates to the values.
                          values:
                            description: Required for In and NotIn; not allowed otherwise.
                            maxItems: 1024
                            type: array
                            items:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                        required:
                          - key
                          - operator
                        description: One requirement on a label.
                        x-kubernetes-validations:
                          - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                            message: In and NotIn need values; Exists and DoesNotExist take none
                    names:
                      description: Globs, one of which matches the Node's name.
                      minItems: 1
                      maxItems: 5000
                      type: array
                      items:
                        type: string
                        maxLength: 253
                        pattern: ^[-a-z0-9.*?]+$
                    roles:
                      description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                      minItems: 1
                      maxItems: 64
                      type: array
                      items:
                        type: string
                        maxLength: 63
                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                  description: Selects the members, by the Node without Drover's own changes. {} is every Node.
                exclude:
                  description: Selectors; a Node that matches any of them is no member.
                  maxItems: 32
                  type: array
                  items:
                    type: object
                    properties:
                      matchLabels:
                        description: Labels that the Node has, with these values.
                        maxProperties: 256
                        x-kubernetes-validations:
                          - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                            message: every key must be a qualified name, such as example.com/team
                        type: object
                        additionalProperties:
                          type: string
                          maxLength: 63
                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                      matchExpressions:
                        description: Requirements on the Node's labels, all of which hold.
                        maxItems: 64
                        type: array
                        items:
                          type: object
                          properties:
                            key:
                              type: string
                              maxLength: 317
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              description: The label's key.
                            operator:
                              type: string
                              enum:
                                - In
                                - NotIn
                                - Exists
                                - DoesNotExist
                              description: How the label relates to the values.
                            values:
                              description: Required for In and NotIn; not allowed otherwise.
                              maxItems: 1024
                              type: array
                              items:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          required:
                            - key
                            - operator
                          description: One requirement on a label.
                          x-kubernetes-validations:
                            - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                              message: In and NotIn need values; Exists and DoesNotExist take none
                      names:
                        description: Globs, one of which matches the Node's name.
                        minItems: 1
                        maxItems: 5000
                        type: array
                        items:
                          type: string
                          maxLength: 253
                          pattern: ^[-a-z0-9.*?]+$
                      roles:
                        description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                        minItems: 1
                        maxItems: 64
                        type: array
                        items:
                          type: string
                          maxLength: 63
                          pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                priority:
                  default: 0
                  type: integer
                  minimum: -2147483648
                  maximum: 2147483647
                  description: Of groups that set one key, the highest wins, then the first by name.
                mode:
                  default: Enforce
                  type: string
                  enum:
                    - Enforce
                    - Observe
                  description: Observe reports what would change and writes nothing.
                trustKubeletLabels:
                  description: Allows the group to grant control-plane roles or node-restriction labels by labels that a kubelet can set itself.
                  type: boolean
                role:
                  description: Adds the label node-role.kubernetes.io/<role>.
                  type: string
                  maxLength: 63
                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                template:
                  description: What every member has. A key that leaves the template gets its earlier value back.
                  type: object
                  properties:
                    labels:
                      description: Labels to set.
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          message: every key must be a qualified name, such as example.com/team
                        - rule: self.all(key, !key.startsWith('drover.dev/') && !(key in ["kubernetes.io/hostname","kubernetes.io/os","kubernetes.io/arch","beta.kubernetes.io/os","beta.kubernetes.io/arch"]))
                          message: no key may start with drover.dev/ or be kubernetes.io/hostname, kubernetes.io/os, kubernetes.io/arch, beta.kubernetes.io/os, beta.kubernetes.io/arch
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 63
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                    annotations:
                      description: Annotations to set.
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: self.all(key, key.lowerAscii().matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          message: every key must be a qualified name, such as example.com/team
                        - rule: self.all(key, !key.startsWith('drover.dev/') && !(key in ["node-manager.deckhouse.io/last-applied-node-template","scheduler.alpha.kubernetes.io/preferAvoidPods","scheduler.alpha.kubernetes.io/taints"]))
                          message: no key may start with drover.dev/ or be node-manager.deckhouse.io/last-applied-node-template, scheduler.alpha.kubernetes.io/preferAvoidPods, scheduler.alpha.kubernetes.io/taints
                      type: object
                      additionalProperties:
                        type: string
                    taints:
                      description: Taints to set. Other taints on the Node stay.
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - key
                        - effect
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            description: The taint's key. With the effect, it identifies the taint.
                            x-kubernetes-validations:
                              - rule: self != 'startup-taint.cluster-autoscaler.kubernetes.io/drover' && !self.startsWith('drover.dev/') && !self.startsWith('node.kubernetes.io/') && !self.startsWith('node.cloudprovider.kubernetes.io/')
                                message: the taint is managed by Kubernetes or by Drover itself; use a key under your own domain
                          value:
                            description: The taint's value.
                            type: string
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          effect:
                            type: string
                            enum:
                              - NoSchedule
                              - PreferNoSchedule
                              - NoExecute
                            description: What the taint does to pods that do not tolerate it.
                        required:
                          - key
                          - effect
                    labelsFrom:
                      description: Labels that are computed from the Node, as it is without Drover's own changes.
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - key
                      maxItems: 32
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            description: The label to set.
                          fieldPath:
                            type: string
                            maxLength: 400
                            pattern: ^(metadata[.]name|metadata[.](labels|annotations)\[['"]([-A-Za-z0-9_./]+)['"]\]|spec[.]providerID|status[.]nodeInfo[.](architecture|bootID|containerRuntimeVersion|kernelVersion|kubeProxyVersion|kubeletVersion|machineID|operatingSystem|osImage|systemUUID))$
                            description: metadata.name, metadata.labels['KEY'], metadata.annotations['KEY'], spec.providerID or a field of status.nodeInfo.
                          pattern:
                            description: A glob that the field must match. Each * takes the shortest match from the left.
                            type: string
                            maxLength: 256
                          value:
                            description: 'The result, with $1 to $9 for the pattern''s *s. Default: $1, or without a * the field itself.'
                            type: string
                            maxLength: 256
                          map:
                            description: Turns the result into the label's value.
                            maxProperties: 10000
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          default:
                            description: The value if the field is absent, or pattern or map finds nothing. Without it, the label is not set.
                            type: string
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                        required:
                          - key
                          - fieldPath
                adopt:
                  description: 'A key that already has the template''s value becomes Drover''s, and goes when it leaves the template. Default: false.'
                  type: boolean
                conditionalTemplates:
                  description: Templates that a member has only while a predicate holds.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  maxItems: 16
                  type: array
                  items:
                    description: One template with its condition.
                    x-kubernetes-validations:
                      - rule: has(self.maxNodes) || !has(self.template.taints) || self.template.taints.all(t, t.effect != 'NoExecute')
                        message: maxNodes is required with a NoExecute taint
                    type: object
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        description: Names it in the record, in Events and in warnings.
                      when:
                        description: It applies while this holds, for the Node without Drover's own changes.
                        type: object
                        properties:
                          matchLabels:
                            description: Labels that the Node has, with these values.
                            maxProperties: 256
                            x-kubernetes-validations:
                              - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                message: every key must be a qualified name, such as example.com/team
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          matchExpressions:
                            description: Requirements on the Node's labels, all of which hold.
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The label's key.
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  description: How the label relates to the values.
                                values:
                                  description: Required for In and NotIn; not allowed otherwise.
                                  maxItems: 1024
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              required:
                                - key
                                - operator
                              description: One requirement on a label.
                              x-kubernetes-validations:
                                - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                  message: In and NotIn need values; Exists and DoesNotExist take none
                          names:
                            description: Globs, one of which matches the Node's name.
                            minItems: 1
                            maxItems: 5000
                            type: array
                            items:
                              type: string
                              maxLength: 253
                              pattern: ^[-a-z0-9.*?]+$
                          roles:
                            description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                            minItems: 1
                            maxItems: 64
                            type: array
                            items:
                              type: string
                              maxLength: 63
                              pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          conditions:
                            description: Conditions that the Node has. One that is absent is false.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                type:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The condition's type, such as Ready or KernelDeadlock.
                                status:
                                  description: 'Its status. Default: True.'
                                  type: string
                                  enum:
                                    - 'True'
                                    - 'False'
                                    - Unknown
                                reason:
                                  description: 'A glob that its reason matches. Default: any.'
                                  type: string
                                  maxLength: 256
                                  pattern: ^\S+$
                                message:
                                  description: 'A glob that its whole message matches. Default: any.'
                                  type: string
                                  maxLength: 256
                                for:
                                  description: How long it has had that status, at least.
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                heartbeatWithin:
                                  description: Its lastHeartbeatTime is at most this old.
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              required:
                                - type
                          taints:
                            description: Taints that the Node has.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The taint's key.
                                value:
                                  description: 'Its value. Default: any.'
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                effect:
                                  description: 'Its effect. Default: any.'
                                  type: string
                                  enum:
                                    - NoSchedule
                                    - PreferNoSchedule
                                    - NoExecute
                              required:
                                - key
                          allocatable:
                            description: Resources of which the Node offers more than zero.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          capacity:
                            description: For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.
                            maxProperties: 256
                            type: object
                            additionalProperties:
                              type: object
                              properties:
                                min:
                                  description: The least amount.
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                max:
                                  description: The amount is below this.
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                              description: A range of amounts.
                              minProperties: 1
                          annotations:
                            description: Annotations that the Node has.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  description: The annotation's key.
                                  pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                value:
                                  description: 'Its value. Default: any.'
                                  type: string
                              required:
                                - key
                          daemonSets:
                            description: DaemonSets, as namespace/name, that each have a Ready pod on the Node.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          olderThan:
                            description: The Node's least age.
                            type: string
                            maxLength: 64
                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                          window:
                            description: A span of wall-clock time that is open now.
                            type: object
                            properties:
                              days:
                                description: 'The days on which the window opens. Default: every day.'
                                minItems: 1
                                maxItems: 7
                                type: array
                                items:
                                  type: string
                                  enum:
                                    - Mon
                                    - Tue
                                    - Wed
                                    - Thu
                                    - Fri
                                    - Sat
                                    - Sun
                              start:
                                description: 'When it opens, as HH:MM. Default: 00:00.'
                                type: string
                                maxLength: 64
                                pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                              end:
                                description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                                type: string
                                maxLength: 64
                                pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                              timeZone:
                                description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                                type: string
                                maxLength: 64
                                pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                          anyOf:
                            minItems: 1
                            maxItems: 16
                            type: array
                            items:
                              type: object
                              properties:
                                matchLabels:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                matchExpressions:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      operator:
                                        type: string
                                        enum:
                                          - In
                                          - NotIn
                                          - Exists
                                          - DoesNotExist
                                      values:
                                        maxItems: 1024
                                        type: array
                                        items:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    required:
                                      - key
                                      - operator
                                names:
                                  minItems: 1
                                  maxItems: 5000
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 253
                                    pattern: ^[-a-z0-9.*?]+$
                                roles:
                                  minItems: 1
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                conditions:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      type:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      status:
                                        type: string
                                        enum:
                                          - 'True'
                                          - 'False'
                                          - Unknown
                                      reason:
                                        type: string
                                        maxLength: 256
                                        pattern: ^\S+$
                                      message:
                                        type: string
                                        maxLength: 256
                                      for:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                      heartbeatWithin:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    required:
                                      - type
                                taints:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      value:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      effect:
                                        type: string
                                        enum:
                                          - NoSchedule
                                          - PreferNoSchedule
                                          - NoExecute
                                    required:
                                      - key
                                allocatable:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                capacity:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: object
                                    properties:
                                      min:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                      max:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    minProperties: 1
                                annotations:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      value:
                                        type: string
                                    required:
                                      - key
                                daemonSets:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                olderThan:
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                window:
                                  type: object
                                  properties:
                                    days:
                                      minItems: 1
                                      maxItems: 7
                                      type: array
                                      items:
                                        type: string
                                        enum:
                                          - Mon
                                          - Tue
                                          - Wed
                                          - Thu
                                          - Fri
                                          - Sat
                                          - Sun
                                    start:
                                      type: string
                                      maxLength: 64
                                      pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                    end:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                    timeZone:
                                      type: string
                                      maxLength: 64
                                      pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                                not:
                                  minProperties: 1
                                  type: object
                                  properties:
                                    matchLabels:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    matchExpressions:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          operator:
                                            type: string
                                            enum:
                                              - In
                                              - NotIn
                                              - Exists
                                              - DoesNotExist
                                          values:
                                            maxItems: 1024
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 63
                                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        required:
                                          - key
                                          - operator
                                    names:
                                      minItems: 1
                                      maxItems: 5000
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 253
                                        pattern: ^[-a-z0-9.*?]+$
                                    roles:
                                      minItems: 1
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    conditions:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          type:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          status:
                                            type: string
                                            enum:
                                              - 'True'
                                              - 'False'
                                              - Unknown
                                          reason:
                                            type: string
                                            maxLength: 256
                                            pattern: ^\S+$
                                          message:
                                            type: string
                                            maxLength: 256
                                          for:
                                            type: string
                                            maxLength: 64
                                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                          heartbeatWithin:
                                            type: string
                                            maxLength: 64
                                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                        required:
                                          - type
                                    taints:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          value:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                          effect:
                                            type: string
                                            enum:
                                              - NoSchedule
                                              - PreferNoSchedule
                                              - NoExecute
                                        required:
                                          - key
                                    allocatable:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    capacity:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: object
                                        properties:
                                          min:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                          max:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                        minProperties: 1
                                    annotations:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          value:
                                            type: string
                                        required:
                                          - key
                                    daemonSets:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 317
                                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                    olderThan:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    window:
                                      type: object
                                      properties:
                                        days:
                                          minItems: 1
                                          maxItems: 7
                                          type: array
                                          items:
                                            type: string
                                            enum:
                                              - Mon
                                              - Tue
                                              - Wed
                                              - Thu
                                              - Fri
                                              - Sat
                                              - Sun
                                        start:
                                          type: string
                                          maxLength: 64
                                          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                        end:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                        timeZone:
                                          type: string
                                          maxLength: 64
                                          pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                              minProperties: 1
                            description: Sets of clauses, one of which holds. Each may have a not.
                          not:
                            minProperties: 1
                            type: object
                            properties:
                              matchLabels:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              matchExpressions:
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                    values:
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  required:
                                    - key
                                    - operator
                              names:
                                minItems: 1
                                maxItems: 5000
                                type: array
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[-a-z0-9.*?]+$
                              roles:
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              conditions:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    status:
                                      type: string
                                      enum:
                                        - 'True'
                                        - 'False'
                                        - Unknown
                                    reason:
                                      type: string
                                      maxLength: 256
                                      pattern: ^\S+$
                                    message:
                                      type: string
                                      maxLength: 256
                                    for:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    heartbeatWithin:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  required:
                                    - type
                              taints:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    effect:
                                      type: string
                                      enum:
                                        - NoSchedule
                                        - PreferNoSchedule
                                        - NoExecute
                                  required:
                                    - key
                              allocatable:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              capacity:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: object
                                  properties:
                                    min:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    max:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                  minProperties: 1
                              annotations:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                  required:
                                    - key
                              daemonSets:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              olderThan:
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              window:
                                type: object
                                properties:
                                  days:
                                    minItems: 1
                                    maxItems: 7
                                    type: array
                                    items:
                                      type: string
                                      enum:
                                        - Mon
                                        - Tue
                                        - Wed
                                        - Thu
                                        - Fri
                                        - Sat
                                        - Sun
                                  start:
                                    type: string
                                    maxLength: 64
                                    pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                  end:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                  timeZone:
                                    type: string
                                    maxLength: 64
                                    pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                            description: Clauses that do not all hold. What is unknown stays unknown.
                      holdFor:
                        description: 'It stays until `when` has been false this long. Default: 0s.'
                        type: string
                        maxLength: 64
                        pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                      maxNodes:
                        description: 'How many members may have it at once: a number or a percentage. Default: no limit. Required with a NoExecute taint.'
                        x-kubernetes-int-or-string: true
                        pattern: ^(100|[1-9]?[0-9])%$
                        minimum: 0
                      template:
                        type: object
                        properties:
                          labels:
                            description: Labels to set.
                            maxProperties: 256
                            x-kubernetes-validations:
                              - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                message: every key must be a qualified name, such as example.com/team
                              - rule: self.all(key, !key.startsWith('drover.dev/') && !(key in ["kubernetes.io/hostname","kubernetes.io/os","kubernetes.io/arch","beta.kubernetes.io/os","beta.kubernetes.io/arch"]))
                                message: no key may start with drover.dev/ or be kubernetes.io/hostname, kubernetes.io/os, kubernetes.io/arch, beta.kubernetes.io/os, beta.kubernetes.io/arch
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          annotations:
                            description: Annotations to set.
                            maxProperties: 256
                            x-kubernetes-validations:
                              - rule: self.all(key, key.lowerAscii().matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                message: every key must be a qualified name, such as example.com/team
                              - rule: self.all(key, !key.startsWith('drover.dev/') && !(key in ["node-manager.deckhouse.io/last-applied-node-template","scheduler.alpha.kubernetes.io/preferAvoidPods","scheduler.alpha.kubernetes.io/taints"]))
                                message: no key may start with drover.dev/ or be node-manager.deckhouse.io/last-applied-node-template, scheduler.alpha.kubernetes.io/preferAvoidPods, scheduler.alpha.kubernetes.io/taints
                            type: object
                            additionalProperties:
                              type: string
                          taints:
                            description: Taints to set. Other taints on the Node stay.
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys:
                              - key
                              - effect
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The taint's key. With the effect, it identifies the taint.
                                  x-kubernetes-validations:
                                    - rule: self != 'startup-taint.cluster-autoscaler.kubernetes.io/drover' && !self.startsWith('drover.dev/') && !self.startsWith('node.kubernetes.io/') && !self.startsWith('node.cloudprovider.kubernetes.io/')
                                      message: the taint is managed by Kubernetes or by Drover itself; use a key under your own domain
                                value:
                                  description: The taint's value.
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                effect:
                                  type: string
                                  enum:
                                    - NoSchedule
                                    - PreferNoSchedule
                                    - NoExecute
                                  description: What the taint does to pods that do not tolerate it.
                              required:
                                - key
                                - effect
                          labelsFrom:
                            description: Labels that are computed from the Node, as it is without Drover's own changes.
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys:
                              - key
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The label to set.
                                fieldPath:
                                  type: string
                                  maxLength: 400
                                  pattern: ^(metadata[.]name|metadata[.](labels|annotations)\[['"]([-A-Za-z0-9_./]+)['"]\]|spec[.]providerID|status[.]nodeInfo[.](architecture|bootID|containerRuntimeVersion|kernelVersion|kubeProxyVersion|kubeletVersion|machineID|operatingSystem|osImage|systemUUID))$
                                  description: metadata.name, metadata.labels['KEY'], metadata.annotations['KEY'], spec.providerID or a field of status.nodeInfo.
                                pattern:
                                  description: A glob that the field must match. Each * takes the shortest match from the left.
                                  type: string
                                  maxLength: 256
                                value:
                                  description: 'The result, with $1 to $9 for the pattern''s *s. Default: $1, or without a * the field itself.'
                                  type: string
                                  maxLength: 256
                                map:
                                  description: Turns the result into the label's value.
                                  maxProperties: 10000
                                  type: object
                                  additionalProperties:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                default:
                                  description: The value if the field is absent, or pattern or map finds nothing. Without it, the label is not set.
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              required:
                                - key
                                - fieldPath
                        description: Lies over the group's template, and over earlier entries.
                    required:
                      - name
                      - when
                      - template
                appliedBy:
                  description: 'Provisioner: Drover writes no template, and lifts the join taint once the template''s taints are there. Default: Drover.'
                  type: string
                  enum:
                    - Drover
                    - Provisioner
                startupTaints:
                  description: Taints that are added once, as a Node joins.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - key
                    - effect
                  maxItems: 32
                  type: array
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                        maxLength: 317
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        description: The taint's key. With the effect, it identifies the taint.
                        x-kubernetes-validations:
                          - rule: self != 'startup-taint.cluster-autoscaler.kubernetes.io/drover' && !self.startsWith('drover.dev/') && !self.startsWith('node.kubernetes.io/') && !self.startsWith('node.cloudprovider.kubernetes.io/')
                            message: the taint is managed by Kubernetes or by Drover itself; use a key under your own domain
                      value:
                        description: The taint's value.
                        type: string
                        maxLength: 63
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                      effect:
                        type: string
                        enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                        description: What the taint does to pods that do not tolerate it.
                      until:
                        description: Drover lifts the taint once this holds. Without it, the taint's owner lifts it.
                        type: object
                        properties:
                          matchLabels:
                            description: Labels that the Node has, with these values.
                            maxProperties: 256
                            x-kubernetes-validations:
                              - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                message: every key must be a qualified name, such as example.com/team
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          matchExpressions:
                            description: Requirements on the Node's labels, all of which hold.
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The label's key.
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  description: How the label relates to the values.
                                values:
                                  description: Required for In and NotIn; not allowed otherwise.
                                  maxItems: 1024
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              required:
                                - key
                                - operator
                              description: One requirement on a label.
                              x-kubernetes-validations:
                                - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                  message: In and NotIn need values; Exists and DoesNotExist take none
                          names:
                            description: Globs, one of which matches the Node's name.
                            minItems: 1
                            maxItems: 5000
                            type: array
                            items:
                              type: string
                              maxLength: 253
                              pattern: ^[-a-z0-9.*?]+$
                          roles:
                            description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                            minItems: 1
                            maxItems: 64
                            type: array
                            items:
                              type: string
                              maxLength: 63
                              pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          conditions:
                            description: Conditions that the Node has. One that is absent is false.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                type:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The condition's type, such as Ready or KernelDeadlock.
                                status:
                                  description: 'Its status. Default: True.'
                                  type: string
                                  enum:
                                    - 'True'
                                    - 'False'
                                    - Unknown
                                reason:
                                  description: 'A glob that its reason matches. Default: any.'
                                  type: string
                                  maxLength: 256
                                  pattern: ^\S+$
                                message:
                                  description: 'A glob that its whole message matches. Default: any.'
                                  type: string
                                  maxLength: 256
                                for:
                                  description: How long it has had that status, at least.
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                heartbeatWithin:
                                  description: Its lastHeartbeatTime is at most this old.
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              required:
                                - type
                          taints:
                            description: Taints that the Node has.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The taint's key.
                                value:
                                  description: 'Its value. Default: any.'
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                effect:
                                  description: 'Its effect. Default: any.'
                                  type: string
                                  enum:
                                    - NoSchedule
                                    - PreferNoSchedule
                                    - NoExecute
                              required:
                                - key
                          allocatable:
                            description: Resources of which the Node offers more than zero.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          capacity:
                            description: For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.
                            maxProperties: 256
                            type: object
                            additionalProperties:
                              type: object
                              properties:
                                min:
                                  description: The least amount.
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                max:
                                  description: The amount is below this.
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                              description: A range of amounts.
                              minProperties: 1
                          annotations:
                            description: Annotations that the Node has.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  description: The annotation's key.
                                  pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                value:
                                  description: 'Its value. Default: any.'
                                  type: string
                              required:
                                - key
                          daemonSets:
                            description: DaemonSets, as namespace/name, that each have a Ready pod on the Node.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          olderThan:
                            description: The Node's least age.
                            type: string
                            maxLength: 64
                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                          window:
                            description: A span of wall-clock time that is open now.
                            type: object
                            properties:
                              days:
                                description: 'The days on which the window opens. Default: every day.'
                                minItems: 1
                                maxItems: 7
                                type: array
                                items:
                                  type: string
                                  enum:
                                    - Mon
                                    - Tue
                                    - Wed
                                    - Thu
                                    - Fri
                                    - Sat
                                    - Sun
                              start:
                                description: 'When it opens, as HH:MM. Default: 00:00.'
                                type: string
                                maxLength: 64
                                pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                              end:
                                description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                                type: string
                                maxLength: 64
                                pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                              timeZone:
                                description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                                type: string
                                maxLength: 64
                                pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                          anyOf:
                            minItems: 1
                            maxItems: 16
                            type: array
                            items:
                              type: object
                              properties:
                                matchLabels:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                matchExpressions:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      operator:
                                        type: string
                                        enum:
                                          - In
                                          - NotIn
                                          - Exists
                                          - DoesNotExist
                                      values:
                                        maxItems: 1024
                                        type: array
                                        items:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    required:
                                      - key
                                      - operator
                                names:
                                  minItems: 1
                                  maxItems: 5000
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 253
                                    pattern: ^[-a-z0-9.*?]+$
                                roles:
                                  minItems: 1
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                conditions:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      type:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      status:
                                        type: string
                                        enum:
                                          - 'True'
                                          - 'False'
                                          - Unknown
                                      reason:
                                        type: string
                                        maxLength: 256
                                        pattern: ^\S+$
                                      message:
                                        type: string
                                        maxLength: 256
                                      for:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                      heartbeatWithin:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    required:
                                      - type
                                taints:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      value:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      effect:
                                        type: string
                                        enum:
                                          - NoSchedule
                                          - PreferNoSchedule
                                          - NoExecute
                                    required:
                                      - key
                                allocatable:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                capacity:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: object
                                    properties:
                                      min:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                      max:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    minProperties: 1
                                annotations:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      value:
                                        type: string
                                    required:
                                      - key
                                daemonSets:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                olderThan:
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                window:
                                  type: object
                                  properties:
                                    days:
                                      minItems: 1
                                      maxItems: 7
                                      type: array
                                      items:
                                        type: string
                                        enum:
                                          - Mon
                                          - Tue
                                          - Wed
                                          - Thu
                                          - Fri
                                          - Sat
                                          - Sun
                                    start:
                                      type: string
                                      maxLength: 64
                                      pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                    end:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                    timeZone:
                                      type: string
                                      maxLength: 64
                                      pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                                not:
                                  minProperties: 1
                                  type: object
                                  properties:
                                    matchLabels:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    matchExpressions:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          operator:
                                            type: string
                                            enum:
                                              - In
                                              - NotIn
                                              - Exists
                                              - DoesNotExist
                                          values:
                                            maxItems: 1024
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 63
                                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        required:
                                          - key
                                          - operator
                                    names:
                                      minItems: 1
                                      maxItems: 5000
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 253
                                        pattern: ^[-a-z0-9.*?]+$
                                    roles:
                                      minItems: 1
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    conditions:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          type:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          status:
                                            type: string
                                            enum:
                                              - 'True'
                                              - 'False'
                                              - Unknown
                                          reason:
                                            type: string
                                            maxLength: 256
                                            pattern: ^\S+$
                                          message:
                                            type: string
                                            maxLength: 256
                                          for:
                                            type: string
                                            maxLength: 64
                                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                          heartbeatWithin:
                                            type: string
                                            maxLength: 64
                                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                        required:
                                          - type
                                    taints:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          value:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                          effect:
                                            type: string
                                            enum:
                                              - NoSchedule
                                              - PreferNoSchedule
                                              - NoExecute
                                        required:
                                          - key
                                    allocatable:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    capacity:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: object
                                        properties:
                                          min:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                          max:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                        minProperties: 1
                                    annotations:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          value:
                                            type: string
                                        required:
                                          - key
                                    daemonSets:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 317
                                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                    olderThan:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    window:
                                      type: object
                                      properties:
                                        days:
                                          minItems: 1
                                          maxItems: 7
                                          type: array
                                          items:
                                            type: string
                                            enum:
                                              - Mon
                                              - Tue
                                              - Wed
                                              - Thu
                                              - Fri
                                              - Sat
                                              - Sun
                                        start:
                                          type: string
                                          maxLength: 64
                                          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                        end:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                        timeZone:
                                          type: string
                                          maxLength: 64
                                          pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                              minProperties: 1
                            description: Sets of clauses, one of which holds. Each may have a not.
                          not:
                            minProperties: 1
                            type: object
                            properties:
                              matchLabels:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              matchExpressions:
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                    values:
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  required:
                                    - key
                                    - operator
                              names:
                                minItems: 1
                                maxItems: 5000
                                type: array
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[-a-z0-9.*?]+$
                              roles:
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              conditions:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    status:
                                      type: string
                                      enum:
                                        - 'True'
                                        - 'False'
                                        - Unknown
                                    reason:
                                      type: string
                                      maxLength: 256
                                      pattern: ^\S+$
                                    message:
                                      type: string
                                      maxLength: 256
                                    for:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    heartbeatWithin:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  required:
                                    - type
                              taints:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    effect:
                                      type: string
                                      enum:
                                        - NoSchedule
                                        - PreferNoSchedule
                                        - NoExecute
                                  required:
                                    - key
                              allocatable:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              capacity:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: object
                                  properties:
                                    min:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    max:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                  minProperties: 1
                              annotations:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                  required:
                                    - key
                              daemonSets:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              olderThan:
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              window:
                                type: object
                                properties:
                                  days:
                                    minItems: 1
                                    maxItems: 7
                                    type: array
                                    items:
                                      type: string
                                      enum:
                                        - Mon
                                        - Tue
                                        - Wed
                                        - Thu
                                        - Fri
                                        - Sat
                                        - Sun
                                  start:
                                    type: string
                                    maxLength: 64
                                    pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                  end:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                  timeZone:
                                    type: string
                                    maxLength: 64
                                    pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                            description: Clauses that do not all hold. What is unknown stays unknown.
                    required:
                      - key
                      - effect
                removeTaints:
                  description: Taints to take off members for good, whoever added them.
                  maxItems: 32
                  type: array
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                        maxLength: 317
                        pattern: ^[-A-Za-z0-9_./*?]+$
                        description: A key or a glob. A glob spares startup taints that still wait, and the taints of Kubernetes and of autoscalers.
                      effect:
                        description: 'Only taints with this effect. Default: any.'
                        type: string
                        enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                      when:
                        description: 'Only while this holds. Default: always.'
                        type: object
                        properties:
                          matchLabels:
                            description: Labels that the Node has, with these values.
                            maxProperties: 256
                            x-kubernetes-validations:
                              - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                message: every key must be a qualified name, such as example.com/team
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          matchExpressions:
                            description: Requirements on the Node's labels, all of which hold.
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The label's key.
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  description: How the label relates to the values.
                                values:
                                  description: Required for In and NotIn; not allowed otherwise.
                                  maxItems: 1024
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              required:
                                - key
                                - operator
                              description: One requirement on a label.
                              x-kubernetes-validations:
                                - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                  message: In and NotIn need values; Exists and DoesNotExist take none
                          names:
                            description: Globs, one of which matches the Node's name.
                            minItems: 1
                            maxItems: 5000
                            type: array
                            items:
                              type: string
                              maxLength: 253
                              pattern: ^[-a-z0-9.*?]+$
                          roles:
                            description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                            minItems: 1
                            maxItems: 64
                            type: array
                            items:
                              type: string
                              maxLength: 63
                              pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          conditions:
                            description: Conditions that the Node has. One that is absent is false.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                type:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The condition's type, such as Ready or KernelDeadlock.
                                status:
                                  description: 'Its status. Default: True.'
                                  type: string
                                  enum:
                                    - 'True'
                                    - 'False'
                                    - Unknown
                                reason:
                                  description: 'A glob that its reason matches. Default: any.'
                                  type: string
                                  maxLength: 256
                                  pattern: ^\S+$
                                message:
                                  description: 'A glob that its whole message matches. Default: any.'
                                  type: string
                                  maxLength: 256
                                for:
                                  description: How long it has had that status, at least.
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                heartbeatWithin:
                                  description: Its lastHeartbeatTime is at most this old.
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              required:
                                - type
                          taints:
                            description: Taints that the Node has.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The taint's key.
                                value:
                                  description: 'Its value. Default: any.'
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                effect:
                                  description: 'Its effect. Default: any.'
                                  type: string
                                  enum:
                                    - NoSchedule
                                    - PreferNoSchedule
                                    - NoExecute
                              required:
                                - key
                          allocatable:
                            description: Resources of which the Node offers more than zero.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          capacity:
                            description: For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.
                            maxProperties: 256
                            type: object
                            additionalProperties:
                              type: object
                              properties:
                                min:
                                  description: The least amount.
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                max:
                                  description: The amount is below this.
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                              description: A range of amounts.
                              minProperties: 1
                          annotations:
                            description: Annotations that the Node has.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  description: The annotation's key.
                                  pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                value:
                                  description: 'Its value. Default: any.'
                                  type: string
                              required:
                                - key
                          daemonSets:
                            description: DaemonSets, as namespace/name, that each have a Ready pod on the Node.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          olderThan:
                            description: The Node's least age.
                            type: string
                            maxLength: 64
                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                          window:
                            description: A span of wall-clock time that is open now.
                            type: object
                            properties:
                              days:
                                description: 'The days on which the window opens. Default: every day.'
                                minItems: 1
                                maxItems: 7
                                type: array
                                items:
                                  type: string
                                  enum:
                                    - Mon
                                    - Tue
                                    - Wed
                                    - Thu
                                    - Fri
                                    - Sat
                                    - Sun
                              start:
                                description: 'When it opens, as HH:MM. Default: 00:00.'
                                type: string
                                maxLength: 64
                                pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                              end:
                                description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                                type: string
                                maxLength: 64
                                pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                              timeZone:
                                description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                                type: string
                                maxLength: 64
                                pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                          anyOf:
                            minItems: 1
                            maxItems: 16
                            type: array
                            items:
                              type: object
                              properties:
                                matchLabels:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                matchExpressions:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      operator:
                                        type: string
                                        enum:
                                          - In
                                          - NotIn
                                          - Exists
                                          - DoesNotExist
                                      values:
                                        maxItems: 1024
                                        type: array
                                        items:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    required:
                                      - key
                                      - operator
                                names:
                                  minItems: 1
                                  maxItems: 5000
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 253
                                    pattern: ^[-a-z0-9.*?]+$
                                roles:
                                  minItems: 1
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                conditions:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      type:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      status:
                                        type: string
                                        enum:
                                          - 'True'
                                          - 'False'
                                          - Unknown
                                      reason:
                                        type: string
                                        maxLength: 256
                                        pattern: ^\S+$
                                      message:
                                        type: string
                                        maxLength: 256
                                      for:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                      heartbeatWithin:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    required:
                                      - type
                                taints:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      value:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      effect:
                                        type: string
                                        enum:
                                          - NoSchedule
                                          - PreferNoSchedule
                                          - NoExecute
                                    required:
                                      - key
                                allocatable:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                capacity:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: object
                                    properties:
                                      min:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                      max:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    minProperties: 1
                                annotations:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      value:
                                        type: string
                                    required:
                                      - key
                                daemonSets:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                olderThan:
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                window:
                                  type: object
                                  properties:
                                    days:
                                      minItems: 1
                                      maxItems: 7
                                      type: array
                                      items:
                                        type: string
                                        enum:
                                          - Mon
                                          - Tue
                                          - Wed
                                          - Thu
                                          - Fri
                                          - Sat
                                          - Sun
                                    start:
                                      type: string
                                      maxLength: 64
                                      pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                    end:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                    timeZone:
                                      type: string
                                      maxLength: 64
                                      pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                                not:
                                  minProperties: 1
                                  type: object
                                  properties:
                                    matchLabels:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    matchExpressions:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          operator:
                                            type: string
                                            enum:
                                              - In
                                              - NotIn
                                              - Exists
                                              - DoesNotExist
                                          values:
                                            maxItems: 1024
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 63
                                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        required:
                                          - key
                                          - operator
                                    names:
                                      minItems: 1
                                      maxItems: 5000
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 253
                                        pattern: ^[-a-z0-9.*?]+$
                                    roles:
                                      minItems: 1
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    conditions:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          type:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          status:
                                            type: string
                                            enum:
                                              - 'True'
                                              - 'False'
                                              - Unknown
                                          reason:
                                            type: string
                                            maxLength: 256
                                            pattern: ^\S+$
                                          message:
                                            type: string
                                            maxLength: 256
                                          for:
                                            type: string
                                            maxLength: 64
                                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                          heartbeatWithin:
                                            type: string
                                            maxLength: 64
                                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                        required:
                                          - type
                                    taints:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          value:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                          effect:
                                            type: string
                                            enum:
                                              - NoSchedule
                                              - PreferNoSchedule
                                              - NoExecute
                                        required:
                                          - key
                                    allocatable:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    capacity:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: object
                                        properties:
                                          min:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                          max:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                        minProperties: 1
                                    annotations:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          value:
                                            type: string
                                        required:
                                          - key
                                    daemonSets:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 317
                                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                    olderThan:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    window:
                                      type: object
                                      properties:
                                        days:
                                          minItems: 1
                                          maxItems: 7
                                          type: array
                                          items:
                                            type: string
                                            enum:
                                              - Mon
                                              - Tue
                                              - Wed
                                              - Thu
                                              - Fri
                                              - Sat
                                              - Sun
                                        start:
                                          type: string
                                          maxLength: 64
                                          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                        end:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                        timeZone:
                                          type: string
                                          maxLength: 64
                                          pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                              minProperties: 1
                            description: Sets of clauses, one of which holds. Each may have a not.
                          not:
                            minProperties: 1
                            type: object
                            properties:
                              matchLabels:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              matchExpressions:
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                    values:
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  required:
                                    - key
                                    - operator
                              names:
                                minItems: 1
                                maxItems: 5000
                                type: array
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[-a-z0-9.*?]+$
                              roles:
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              conditions:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    status:
                                      type: string
                                      enum:
                                        - 'True'
                                        - 'False'
                                        - Unknown
                                    reason:
                                      type: string
                                      maxLength: 256
                                      pattern: ^\S+$
                                    message:
                                      type: string
                                      maxLength: 256
                                    for:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    heartbeatWithin:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  required:
                                    - type
                              taints:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    effect:
                                      type: string
                                      enum:
                                        - NoSchedule
                                        - PreferNoSchedule
                                        - NoExecute
                                  required:
                                    - key
                              allocatable:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              capacity:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: object
                                  properties:
                                    min:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    max:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                  minProperties: 1
                              annotations:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                  required:
                                    - key
                              daemonSets:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              olderThan:
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              window:
                                type: object
                                properties:
                                  days:
                                    minItems: 1
                                    maxItems: 7
                                    type: array
                                    items:
                                      type: string
                                      enum:
                                        - Mon
                                        - Tue
                                        - Wed
                                        - Thu
                                        - Fri
                                        - Sat
                                        - Sun
                                  start:
                                    type: string
                                    maxLength: 64
                                    pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                  end:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                  timeZone:
                                    type: string
                                    maxLength: 64
                                    pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                            description: Clauses that do not all hold. What is unknown stays unknown.
                    required:
                      - key
                removeLabels:
                  description: Labels to take off members for good, whoever added them.
                  maxItems: 32
                  type: array
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                        maxLength: 317
                        pattern: ^[-A-Za-z0-9_./*?]+$
                        description: A key or a glob. What a template sets or a selector reads is spared, and by a glob all of kubernetes.io and k8s.io.
                      when:
                        description: 'Only while this holds. Default: always.'
                        type: object
                        properties:
                          matchLabels:
                            description: Labels that the Node has, with these values.
                            maxProperties: 256
                            x-kubernetes-validations:
                              - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                message: every key must be a qualified name, such as example.com/team
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          matchExpressions:
                            description: Requirements on the Node's labels, all of which hold.
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The label's key.
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  description: How the label relates to the values.
                                values:
                                  description: Required for In and NotIn; not allowed otherwise.
                                  maxItems: 1024
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              required:
                                - key
                                - operator
                              description: One requirement on a label.
                              x-kubernetes-validations:
                                - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                  message: In and NotIn need values; Exists and DoesNotExist take none
                          names:
                            description: Globs, one of which matches the Node's name.
                            minItems: 1
                            maxItems: 5000
                            type: array
                            items:
                              type: string
                              maxLength: 253
                              pattern: ^[-a-z0-9.*?]+$
                          roles:
                            description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                            minItems: 1
                            maxItems: 64
                            type: array
                            items:
                              type: string
                              maxLength: 63
                              pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          conditions:
                            description: Conditions that the Node has. One that is absent is false.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                type:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The condition's type, such as Ready or KernelDeadlock.
                                status:
                                  description: 'Its status. Default: True.'
                                  type: string
                                  enum:
                                    - 'True'
                                    - 'False'
                                    - Unknown
                                reason:
                                  description: 'A glob that its reason matches. Default: any.'
                                  type: string
                                  maxLength: 256
                                  pattern: ^\S+$
                                message:
                                  description: 'A glob that its whole message matches. Default: any.'
                                  type: string
                                  maxLength: 256
                                for:
                                  description: How long it has had that status, at least.
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                heartbeatWithin:
                                  description: Its lastHeartbeatTime is at most this old.
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              required:
                                - type
                          taints:
                            description: Taints that the Node has.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The taint's key.
                                value:
                                  description: 'Its value. Default: any.'
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                effect:
                                  description: 'Its effect. Default: any.'
                                  type: string
                                  enum:
                                    - NoSchedule
                                    - PreferNoSchedule
                                    - NoExecute
                              required:
                                - key
                          allocatable:
                            description: Resources of which the Node offers more than zero.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          capacity:
                            description: For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.
                            maxProperties: 256
                            type: object
                            additionalProperties:
                              type: object
                              properties:
                                min:
                                  description: The least amount.
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                max:
                                  description: The amount is below this.
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                              description: A range of amounts.
                              minProperties: 1
                          annotations:
                            description: Annotations that the Node has.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  description: The annotation's key.
                                  pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                value:
                                  description: 'Its value. Default: any.'
                                  type: string
                              required:
                                - key
                          daemonSets:
                            description: DaemonSets, as namespace/name, that each have a Ready pod on the Node.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          olderThan:
                            description: The Node's least age.
                            type: string
                            maxLength: 64
                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                          window:
                            description: A span of wall-clock time that is open now.
                            type: object
                            properties:
                              days:
                                description: 'The days on which the window opens. Default: every day.'
                                minItems: 1
                                maxItems: 7
                                type: array
                                items:
                                  type: string
                                  enum:
                                    - Mon
                                    - Tue
                                    - Wed
                                    - Thu
                                    - Fri
                                    - Sat
                                    - Sun
                              start:
                                description: 'When it opens, as HH:MM. Default: 00:00.'
                                type: string
                                maxLength: 64
                                pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                              end:
                                description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                                type: string
                                maxLength: 64
                                pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                              timeZone:
                                description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                                type: string
                                maxLength: 64
                                pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                          anyOf:
                            minItems: 1
                            maxItems: 16
                            type: array
                            items:
                              type: object
                              properties:
                                matchLabels:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                matchExpressions:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      operator:
                                        type: string
                                        enum:
                                          - In
                                          - NotIn
                                          - Exists
                                          - DoesNotExist
                                      values:
                                        maxItems: 1024
                                        type: array
                                        items:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    required:
                                      - key
                                      - operator
                                names:
                                  minItems: 1
                                  maxItems: 5000
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 253
                                    pattern: ^[-a-z0-9.*?]+$
                                roles:
                                  minItems: 1
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                conditions:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      type:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      status:
                                        type: string
                                        enum:
                                          - 'True'
                                          - 'False'
                                          - Unknown
                                      reason:
                                        type: string
                                        maxLength: 256
                                        pattern: ^\S+$
                                      message:
                                        type: string
                                        maxLength: 256
                                      for:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                      heartbeatWithin:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    required:
                                      - type
                                taints:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      value:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      effect:
                                        type: string
                                        enum:
                                          - NoSchedule
                                          - PreferNoSchedule
                                          - NoExecute
                                    required:
                                      - key
                                allocatable:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                capacity:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: object
                                    properties:
                                      min:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                      max:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    minProperties: 1
                                annotations:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      value:
                                        type: string
                                    required:
                                      - key
                                daemonSets:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                olderThan:
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                window:
                                  type: object
                                  properties:
                                    days:
                                      minItems: 1
                                      maxItems: 7
                                      type: array
                                      items:
                                        type: string
                                        enum:
                                          - Mon
                                          - Tue
                                          - Wed
                                          - Thu
                                          - Fri
                                          - Sat
                                          - Sun
                                    start:
                                      type: string
                                      maxLength: 64
                                      pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                    end:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                    timeZone:
                                      type: string
                                      maxLength: 64
                                      pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                                not:
                                  minProperties: 1
                                  type: object
                                  properties:
                                    matchLabels:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    matchExpressions:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          operator:
                                            type: string
                                            enum:
                                              - In
                                              - NotIn
                                              - Exists
                                              - DoesNotExist
                                          values:
                                            maxItems: 1024
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 63
                                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        required:
                                          - key
                                          - operator
                                    names:
                                      minItems: 1
                                      maxItems: 5000
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 253
                                        pattern: ^[-a-z0-9.*?]+$
                                    roles:
                                      minItems: 1
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    conditions:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          type:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          status:
                                            type: string
                                            enum:
                                              - 'True'
                                              - 'False'
                                              - Unknown
                                          reason:
                                            type: string
                                            maxLength: 256
                                            pattern: ^\S+$
                                          message:
                                            type: string
                                            maxLength: 256
                                          for:
                                            type: string
                                            maxLength: 64
                                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                          heartbeatWithin:
                                            type: string
                                            maxLength: 64
                                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                        required:
                                          - type
                                    taints:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          value:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                          effect:
                                            type: string
                                            enum:
                                              - NoSchedule
                                              - PreferNoSchedule
                                              - NoExecute
                                        required:
                                          - key
                                    allocatable:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    capacity:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: object
                                        properties:
                                          min:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                          max:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                        minProperties: 1
                                    annotations:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          value:
                                            type: string
                                        required:
                                          - key
                                    daemonSets:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 317
                                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                    olderThan:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    window:
                                      type: object
                                      properties:
                                        days:
                                          minItems: 1
                                          maxItems: 7
                                          type: array
                                          items:
                                            type: string
                                            enum:
                                              - Mon
                                              - Tue
                                              - Wed
                                              - Thu
                                              - Fri
                                              - Sat
                                              - Sun
                                        start:
                                          type: string
                                          maxLength: 64
                                          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                        end:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                        timeZone:
                                          type: string
                                          maxLength: 64
                                          pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                              minProperties: 1
                            description: Sets of clauses, one of which holds. Each may have a not.
                          not:
                            minProperties: 1
                            type: object
                            properties:
                              matchLabels:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              matchExpressions:
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                    values:
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  required:
                                    - key
                                    - operator
                              names:
                                minItems: 1
                                maxItems: 5000
                                type: array
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[-a-z0-9.*?]+$
                              roles:
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              conditions:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    status:
                                      type: string
                                      enum:
                                        - 'True'
                                        - 'False'
                                        - Unknown
                                    reason:
                                      type: string
                                      maxLength: 256
                                      pattern: ^\S+$
                                    message:
                                      type: string
                                      maxLength: 256
                                    for:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    heartbeatWithin:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  required:
                                    - type
                              taints:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    effect:
                                      type: string
                                      enum:
                                        - NoSchedule
                                        - PreferNoSchedule
                                        - NoExecute
                                  required:
                                    - key
                              allocatable:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              capacity:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: object
                                  properties:
                                    min:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    max:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                  minProperties: 1
                              annotations:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                  required:
                                    - key
                              daemonSets:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              olderThan:
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              window:
                                type: object
                                properties:
                                  days:
                                    minItems: 1
                                    maxItems: 7
                                    type: array
                                    items:
                                      type: string
                                      enum:
                                        - Mon
                                        - Tue
                                        - Wed
                                        - Thu
                                        - Fri
                                        - Sat
                                        - Sun
                                  start:
                                    type: string
                                    maxLength: 64
                                    pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                  end:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                  timeZone:
                                    type: string
                                    maxLength: 64
                                    pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                            description: Clauses that do not all hold. What is unknown stays unknown.
                    required:
                      - key
                removeAnnotations:
                  description: Annotations to take off members for good, whoever added them.
                  maxItems: 32
                  type: array
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                        maxLength: 317
                        pattern: ^[-A-Za-z0-9_./*?]+$
                        description: A key or a glob. What a template sets or a selector reads is spared, and by a glob all of kubernetes.io and k8s.io.
                      when:
                        description: 'Only while this holds. Default: always.'
                        type: object
                        properties:
                          matchLabels:
                            description: Labels that the Node has, with these values.
                            maxProperties: 256
                            x-kubernetes-validations:
                              - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                message: every key must be a qualified name, such as example.com/team
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          matchExpressions:
                            description: Requirements on the Node's labels, all of which hold.
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The label's key.
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  description: How the label relates to the values.
                                values:
                                  description: Required for In and NotIn; not allowed otherwise.
                                  maxItems: 1024
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              required:
                                - key
                                - operator
                              description: One requirement on a label.
                              x-kubernetes-validations:
                                - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                  message: In and NotIn need values; Exists and DoesNotExist take none
                          names:
                            description: Globs, one of which matches the Node's name.
                            minItems: 1
                            maxItems: 5000
                            type: array
                            items:
                              type: string
                              maxLength: 253
                              pattern: ^[-a-z0-9.*?]+$
                          roles:
                            description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                            minItems: 1
                            maxItems: 64
                            type: array
                            items:
                              type: string
                              maxLength: 63
                              pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          conditions:
                            description: Conditions that the Node has. One that is absent is false.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                type:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The condition's type, such as Ready or KernelDeadlock.
                                status:
                                  description: 'Its status. Default: True.'
                                  type: string
                                  enum:
                                    - 'True'
                                    - 'False'
                                    - Unknown
                                reason:
                                  description: 'A glob that its reason matches. Default: any.'
                                  type: string
                                  maxLength: 256
                                  pattern: ^\S+$
                                message:
                                  description: 'A glob that its whole message matches. Default: any.'
                                  type: string
                                  maxLength: 256
                                for:
                                  description: How long it has had that status, at least.
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                heartbeatWithin:
                                  description: Its lastHeartbeatTime is at most this old.
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              required:
                                - type
                          taints:
                            description: Taints that the Node has.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The taint's key.
                                value:
                                  description: 'Its value. Default: any.'
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                effect:
                                  description: 'Its effect. Default: any.'
                                  type: string
                                  enum:
                                    - NoSchedule
                                    - PreferNoSchedule
                                    - NoExecute
                              required:
                                - key
                          allocatable:
                            description: Resources of which the Node offers more than zero.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          capacity:
                            description: For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.
                            maxProperties: 256
                            type: object
                            additionalProperties:
                              type: object
                              properties:
                                min:
                                  description: The least amount.
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                max:
                                  description: The amount is below this.
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                              description: A range of amounts.
                              minProperties: 1
                          annotations:
                            description: Annotations that the Node has.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  description: The annotation's key.
                                  pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                value:
                                  description: 'Its value. Default: any.'
                                  type: string
                              required:
                                - key
                          daemonSets:
                            description: DaemonSets, as namespace/name, that each have a Ready pod on the Node.
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          olderThan:
                            description: The Node's least age.
                            type: string
                            maxLength: 64
                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                          window:
                            description: A span of wall-clock time that is open now.
                            type: object
                            properties:
                              days:
                                description: 'The days on which the window opens. Default: every day.'
                                minItems: 1
                                maxItems: 7
                                type: array
                                items:
                                  type: string
                                  enum:
                                    - Mon
                                    - Tue
                                    - Wed
                                    - Thu
                                    - Fri
                                    - Sat
                                    - Sun
                              start:
                                description: 'When it opens, as HH:MM. Default: 00:00.'
                                type: string
                                maxLength: 64
                                pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                              end:
                                description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                                type: string
                                maxLength: 64
                                pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                              timeZone:
                                description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                                type: string
                                maxLength: 64
                                pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                          anyOf:
                            minItems: 1
                            maxItems: 16
                            type: array
                            items:
                              type: object
                              properties:
                                matchLabels:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                matchExpressions:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      operator:
                                        type: string
                                        enum:
                                          - In
                                          - NotIn
                                          - Exists
                                          - DoesNotExist
                                      values:
                                        maxItems: 1024
                                        type: array
                                        items:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    required:
                                      - key
                                      - operator
                                names:
                                  minItems: 1
                                  maxItems: 5000
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 253
                                    pattern: ^[-a-z0-9.*?]+$
                                roles:
                                  minItems: 1
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                conditions:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      type:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      status:
                                        type: string
                                        enum:
                                          - 'True'
                                          - 'False'
                                          - Unknown
                                      reason:
                                        type: string
                                        maxLength: 256
                                        pattern: ^\S+$
                                      message:
                                        type: string
                                        maxLength: 256
                                      for:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                      heartbeatWithin:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    required:
                                      - type
                                taints:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      value:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      effect:
                                        type: string
                                        enum:
                                          - NoSchedule
                                          - PreferNoSchedule
                                          - NoExecute
                                    required:
                                      - key
                                allocatable:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                capacity:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: object
                                    properties:
                                      min:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                      max:
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    minProperties: 1
                                annotations:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      value:
                                        type: string
                                    required:
                                      - key
                                daemonSets:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 317
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                olderThan:
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                window:
                                  type: object
                                  properties:
                                    days:
                                      minItems: 1
                                      maxItems: 7
                                      type: array
                                      items:
                                        type: string
                                        enum:
                                          - Mon
                                          - Tue
                                          - Wed
                                          - Thu
                                          - Fri
                                          - Sat
                                          - Sun
                                    start:
                                      type: string
                                      maxLength: 64
                                      pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                    end:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                    timeZone:
                                      type: string
                                      maxLength: 64
                                      pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                                not:
                                  minProperties: 1
                                  type: object
                                  properties:
                                    matchLabels:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    matchExpressions:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          operator:
                                            type: string
                                            enum:
                                              - In
                                              - NotIn
                                              - Exists
                                              - DoesNotExist
                                          values:
                                            maxItems: 1024
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 63
                                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        required:
                                          - key
                                          - operator
                                    names:
                                      minItems: 1
                                      maxItems: 5000
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 253
                                        pattern: ^[-a-z0-9.*?]+$
                                    roles:
                                      minItems: 1
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    conditions:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          type:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          status:
                                            type: string
                                            enum:
                                              - 'True'
                                              - 'False'
                                              - Unknown
                                          reason:
                                            type: string
                                            maxLength: 256
                                            pattern: ^\S+$
                                          message:
                                            type: string
                                            maxLength: 256
                                          for:
                                            type: string
                                            maxLength: 64
                                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                          heartbeatWithin:
                                            type: string
                                            maxLength: 64
                                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                        required:
                                          - type
                                    taints:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          value:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                          effect:
                                            type: string
                                            enum:
                                              - NoSchedule
                                              - PreferNoSchedule
                                              - NoExecute
                                        required:
                                          - key
                                    allocatable:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    capacity:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: object
                                        properties:
                                          min:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                          max:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                        minProperties: 1
                                    annotations:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          value:
                                            type: string
                                        required:
                                          - key
                                    daemonSets:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 317
                                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                    olderThan:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    window:
                                      type: object
                                      properties:
                                        days:
                                          minItems: 1
                                          maxItems: 7
                                          type: array
                                          items:
                                            type: string
                                            enum:
                                              - Mon
                                              - Tue
                                              - Wed
                                              - Thu
                                              - Fri
                                              - Sat
                                              - Sun
                                        start:
                                          type: string
                                          maxLength: 64
                                          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                        end:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                        timeZone:
                                          type: string
                                          maxLength: 64
                                          pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                              minProperties: 1
                            description: Sets of clauses, one of which holds. Each may have a not.
                          not:
                            minProperties: 1
                            type: object
                            properties:
                              matchLabels:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              matchExpressions:
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                    values:
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  required:
                                    - key
                                    - operator
                              names:
                                minItems: 1
                                maxItems: 5000
                                type: array
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[-a-z0-9.*?]+$
                              roles:
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              conditions:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    status:
                                      type: string
                                      enum:
                                        - 'True'
                                        - 'False'
                                        - Unknown
                                    reason:
                                      type: string
                                      maxLength: 256
                                      pattern: ^\S+$
                                    message:
                                      type: string
                                      maxLength: 256
                                    for:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    heartbeatWithin:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  required:
                                    - type
                              taints:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    effect:
                                      type: string
                                      enum:
                                        - NoSchedule
                                        - PreferNoSchedule
                                        - NoExecute
                                  required:
                                    - key
                              allocatable:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              capacity:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: object
                                  properties:
                                    min:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    max:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                  minProperties: 1
                              annotations:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                  required:
                                    - key
                              daemonSets:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              olderThan:
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              window:
                                type: object
                                properties:
                                  days:
                                    minItems: 1
                                    maxItems: 7
                                    type: array
                                    items:
                                      type: string
                                      enum:
                                        - Mon
                                        - Tue
                                        - Wed
                                        - Thu
                                        - Fri
                                        - Sat
                                        - Sun
                                  start:
                                    type: string
                                    maxLength: 64
                                    pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                  end:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                  timeZone:
                                    type: string
                                    maxLength: 64
                                    pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                            description: Clauses that do not all hold. What is unknown stays unknown.
                    required:
                      - key
                cordon:
                  description: When members are cordoned and drained, and how many at a time.
                  type: object
                  properties:
                    maxUnavailable:
                      description: 'How many members may be out of service or not Ready for a voluntary cordon to start: a number, or a percentage, rounded up. Default: 1.'
                      x-kubernetes-int-or-string: true
                      pattern: ^(100|[1-9]?[0-9])%$
                      x-kubernetes-validations:
                        - rule: type(self) != int || self >= 0
                          message: must not be negative
                    topologyKey:
                      description: A label, such as the zone's. Voluntary cordons share one value of it at a time.
                      type: string
                      maxLength: 317
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                    startWhen:
                      description: 'A voluntary cordon starts only while this holds. Default: at any time.'
                      type: object
                      properties:
                        matchLabels:
                          description: Labels that the Node has, with these values.
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                              message: every key must be a qualified name, such as example.com/team
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                        matchExpressions:
                          description: Requirements on the Node's labels, all of which hold.
                          maxItems: 64
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                description: The label's key.
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                description: How the label relates to the values.
                              values:
                                description: Required for In and NotIn; not allowed otherwise.
                                maxItems: 1024
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            required:
                              - key
                              - operator
                            description: One requirement on a label.
                            x-kubernetes-validations:
                              - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                message: In and NotIn need values; Exists and DoesNotExist take none
                        names:
                          description: Globs, one of which matches the Node's name.
                          minItems: 1
                          maxItems: 5000
                          type: array
                          items:
                            type: string
                            maxLength: 253
                            pattern: ^[-a-z0-9.*?]+$
                        roles:
                          description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                          minItems: 1
                          maxItems: 64
                          type: array
                          items:
                            type: string
                            maxLength: 63
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        conditions:
                          description: Conditions that the Node has. One that is absent is false.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              type:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                description: The condition's type, such as Ready or KernelDeadlock.
                              status:
                                description: 'Its status. Default: True.'
                                type: string
                                enum:
                                  - 'True'
                                  - 'False'
                                  - Unknown
                              reason:
                                description: 'A glob that its reason matches. Default: any.'
                                type: string
                                maxLength: 256
                                pattern: ^\S+$
                              message:
                                description: 'A glob that its whole message matches. Default: any.'
                                type: string
                                maxLength: 256
                              for:
                                description: How long it has had that status, at least.
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              heartbeatWithin:
                                description: Its lastHeartbeatTime is at most this old.
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                            required:
                              - type
                        taints:
                          description: Taints that the Node has.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                description: The taint's key.
                              value:
                                description: 'Its value. Default: any.'
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              effect:
                                description: 'Its effect. Default: any.'
                                type: string
                                enum:
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                            required:
                              - key
                        allocatable:
                          description: Resources of which the Node offers more than zero.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        capacity:
                          description: For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.
                          maxProperties: 256
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              min:
                                description: The least amount.
                                x-kubernetes-int-or-string: true
                                pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                              max:
                                description: The amount is below this.
                                x-kubernetes-int-or-string: true
                                pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                            description: A range of amounts.
                            minProperties: 1
                        annotations:
                          description: Annotations that the Node has.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                description: The annotation's key.
                                pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              value:
                                description: 'Its value. Default: any.'
                                type: string
                            required:
                              - key
                        daemonSets:
                          description: DaemonSets, as namespace/name, that each have a Ready pod on the Node.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: string
                            maxLength: 317
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        olderThan:
                          description: The Node's least age.
                          type: string
                          maxLength: 64
                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                        window:
                          description: A span of wall-clock time that is open now.
                          type: object
                          properties:
                            days:
                              description: 'The days on which the window opens. Default: every day.'
                              minItems: 1
                              maxItems: 7
                              type: array
                              items:
                                type: string
                                enum:
                                  - Mon
                                  - Tue
                                  - Wed
                                  - Thu
                                  - Fri
                                  - Sat
                                  - Sun
                            start:
                              description: 'When it opens, as HH:MM. Default: 00:00.'
                              type: string
                              maxLength: 64
                              pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                            end:
                              description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                              type: string
                              maxLength: 64
                              pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                            timeZone:
                              description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                              type: string
                              maxLength: 64
                              pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                        objects:
                          description: Objects that each have a value or a condition. One that is absent or may not be read is unknown.
                          minItems: 1
                          maxItems: 16
                          type: array
                          items:
                            description: One object, and what it has to show.
                            x-kubernetes-validations:
                              - rule: self.apiVersion != 'v1' || self.kind != 'Secret'
                                message: Drover reads no Secret, since a status would tell its value; publish the state in another object
                              - rule: has(self.fieldPath) == has(self.value) && has(self.fieldPath) != has(self.condition)
                                message: write either fieldPath and value, or condition
                            type: object
                            properties:
                              apiVersion:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9][-a-z0-9.]*[/])?v[0-9][a-z0-9]*$
                                description: Such as v1 or apps/v1.
                              kind:
                                type: string
                                maxLength: 63
                                pattern: ^[A-Z][A-Za-z0-9]*$
                                description: Such as Deployment.
                              namespace:
                                description: Required if the kind is namespaced.
                                type: string
                                maxLength: 63
                                pattern: ^[a-z0-9][-a-z0-9]*$
                              name:
                                type: string
                                maxLength: 253
                                pattern: ^[A-Za-z0-9][-A-Za-z0-9_.:]*$
                                description: The object's name.
                              fieldPath:
                                description: A field, such as status.phase or metadata.labels['example.com/state'].
                                type: string
                                maxLength: 512
                                pattern: ^[.]?[-A-Za-z0-9_]+([.][-A-Za-z0-9_]+|\[[0-9]+\]|\['[^']+'\])*$
                              value:
                                description: What that field holds. A number or a boolean is compared as text.
                                type: string
                              condition:
                                description: The type of a condition that is True.
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            required:
                              - apiVersion
                              - kind
                              - name
                        podsReady:
                          description: Each entry matches at least one unfinished pod, and all that it matches are Ready.
                          minItems: 1
                          maxItems: 16
                          type: array
                          items:
                            type: object
                            properties:
                              namespaces:
                                description: 'Globs, one of which matches the pod''s namespace. Default: any.'
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[-a-z0-9*?]+$
                              matchLabels:
                                description: Labels that the pod has, with these values.
                                maxProperties: 256
                                x-kubernetes-validations:
                                  - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                    message: every key must be a qualified name, such as example.com/team
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              matchExpressions:
                                description: Requirements on the pod's labels, all of which hold.
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      description: The label's key.
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      description: How the label relates to the values.
                                    values:
                                      description: Required for In and NotIn; not allowed otherwise.
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  required:
                                    - key
                                    - operator
                                  description: One requirement on a label.
                                  x-kubernetes-validations:
                                    - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                      message: In and NotIn need values; Exists and DoesNotExist take none
                        noPendingPods:
                          description: No unschedulable pod that this matches would fit a member. {} matches all.
                          type: object
                          properties:
                            namespaces:
                              description: 'Globs, one of which matches the pod''s namespace. Default: any.'
                              minItems: 1
                              maxItems: 64
                              type: array
                              items:
                                type: string
                                maxLength: 63
                                pattern: ^[-a-z0-9*?]+$
                            matchLabels:
                              description: Labels that the pod has, with these values.
                              maxProperties: 256
                              x-kubernetes-validations:
                                - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                  message: every key must be a qualified name, such as example.com/team
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            matchExpressions:
                              description: Requirements on the pod's labels, all of which hold.
                              maxItems: 64
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    description: The label's key.
                                  operator:
                                    type: string
                                    enum:
                                      - In
                                      - NotIn
                                      - Exists
                                      - DoesNotExist
                                    description: How the label relates to the values.
                                  values:
                                    description: Required for In and NotIn; not allowed otherwise.
                                    maxItems: 1024
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                required:
                                  - key
                                  - operator
                                description: One requirement on a label.
                                x-kubernetes-validations:
                                  - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                    message: In and NotIn need values; Exists and DoesNotExist take none
                        anyOf:
                          minItems: 1
                          maxItems: 16
                          type: array
                          items:
                            type: object
                            properties:
                              matchLabels:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: string
                              matchExpressions:
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                    values:
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                  required:
                                    - key
                                    - operator
                              names:
                                minItems: 1
                                maxItems: 5000
                                type: array
                                items:
                                  type: string
                              roles:
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                              conditions:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                    status:
                                      type: string
                                      enum:
                                        - 'True'
                                        - 'False'
                                        - Unknown
                                    reason:
                                      type: string
                                    message:
                                      type: string
                                    for:
                                      type: string
                                    heartbeatWithin:
                                      type: string
                                  required:
                                    - type
                              taints:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    value:
                                      type: string
                                    effect:
                                      type: string
                                      enum:
                                        - NoSchedule
                                        - PreferNoSchedule
                                        - NoExecute
                                  required:
                                    - key
                              allocatable:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                              capacity:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: object
                                  properties:
                                    min:
                                      x-kubernetes-int-or-string: true
                                    max:
                                      x-kubernetes-int-or-string: true
                                  minProperties: 1
                              annotations:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    value:
                                      type: string
                                  required:
                                    - key
                              daemonSets:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                              olderThan:
                                type: string
                              window:
                                type: object
                                properties:
                                  days:
                                    minItems: 1
                                    maxItems: 7
                                    type: array
                                    items:
                                      type: string
                                      enum:
                                        - Mon
                                        - Tue
                                        - Wed
                                        - Thu
                                        - Fri
                                        - Sat
                                        - Sun
                                  start:
                                    type: string
                                  end:
                                    type: string
                                  timeZone:
                                    type: string
                              objects:
                                minItems: 1
                                maxItems: 16
                                type: array
                                items:
                                  type: object
                                  properties:
                                    apiVersion:
                                      type: string
                                    kind:
                                      type: string
                                    namespace:
                                      type: string
                                    name:
                                      type: string
                                    fieldPath:
                                      type: string
                                    value:
                                      type: string
                                    condition:
                                      type: string
                                  required:
                                    - apiVersion
                                    - kind
                                    - name
                              podsReady:
                                minItems: 1
                                maxItems: 16
                                type: array
                                items:
                                  type: object
                                  properties:
                                    namespaces:
                                      minItems: 1
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                    matchLabels:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: string
                                    matchExpressions:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                            enum:
                                              - In
                                              - NotIn
                                              - Exists
                                              - DoesNotExist
                                          values:
                                            maxItems: 1024
                                            type: array
                                            items:
                                              type: string
                                        required:
                                          - key
                                          - operator
                              noPendingPods:
                                type: object
                                properties:
                                  namespaces:
                                    minItems: 1
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                  matchLabels:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: string
                                  matchExpressions:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                        values:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                      required:
                                        - key
                                        - operator
                              not:
                                minProperties: 1
                                type: object
                                properties:
                                  matchLabels:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: string
                                  matchExpressions:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                        values:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                      required:
                                        - key
                                        - operator
                                  names:
                                    minItems: 1
                                    maxItems: 5000
                                    type: array
                                    items:
                                      type: string
                                  roles:
                                    minItems: 1
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                  conditions:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        type:
                                          type: string
                                        status:
                                          type: string
                                          enum:
                                            - 'True'
                                            - 'False'
                                            - Unknown
                                        reason:
                                          type: string
                                        message:
                                          type: string
                                        for:
                                          type: string
                                        heartbeatWithin:
                                          type: string
                                      required:
                                        - type
                                  taints:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        value:
                                          type: string
                                        effect:
                                          type: string
                                          enum:
                                            - NoSchedule
                                            - PreferNoSchedule
                                            - NoExecute
                                      required:
                                        - key
                                  allocatable:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: string
                                  capacity:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: object
                                      properties:
                                        min:
                                          x-kubernetes-int-or-string: true
                                        max:
                                          x-kubernetes-int-or-string: true
                                      minProperties: 1
                                  annotations:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        value:
                                          type: string
                                      required:
                                        - key
                                  daemonSets:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: string
                                  olderThan:
                                    type: string
                                  window:
                                    type: object
                                    properties:
                                      days:
                                        minItems: 1
                                        maxItems: 7
                                        type: array
                                        items:
                                          type: string
                                          enum:
                                            - Mon
                                            - Tue
                                            - Wed
                                            - Thu
                                            - Fri
                                            - Sat
                                            - Sun
                                      start:
                                        type: string
                                      end:
                                        type: string
                                      timeZone:
                                        type: string
                                  objects:
                                    minItems: 1
                                    maxItems: 16
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        apiVersion:
                                          type: string
                                        kind:
                                          type: string
                                        namespace:
                                          type: string
                                        name:
                                          type: string
                                        fieldPath:
                                          type: string
                                        value:
                                          type: string
                                        condition:
                                          type: string
                                      required:
                                        - apiVersion
                                        - kind
                                        - name
                                  podsReady:
                                    minItems: 1
                                    maxItems: 16
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        namespaces:
                                          minItems: 1
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                        matchLabels:
                                          maxProperties: 256
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                                enum:
                                                  - In
                                                  - NotIn
                                                  - Exists
                                                  - DoesNotExist
                                              values:
                                                maxItems: 1024
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                              - key
                                              - operator
                                  noPendingPods:
                                    type: object
                                    properties:
                                      namespaces:
                                        minItems: 1
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: string
                                      matchLabels:
                                        maxProperties: 256
                                        type: object
                                        additionalProperties:
                                          type: string
                                      matchExpressions:
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                            values:
                                              maxItems: 1024
                                              type: array
                                              items:
                                                type: string
                                          required:
                                            - key
                                            - operator
                            minProperties: 1
                          description: Sets of clauses, one of which holds. Each may have a not.
                        not:
                          minProperties: 1
                          type: object
                          properties:
                            matchLabels:
                              maxProperties: 256
                              type: object
                              additionalProperties:
                                type: string
                            matchExpressions:
                              maxItems: 64
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                    enum:
                                      - In
                                      - NotIn
                                      - Exists
                                      - DoesNotExist
                                  values:
                                    maxItems: 1024
                                    type: array
                                    items:
                                      type: string
                                required:
                                  - key
                                  - operator
                            names:
                              minItems: 1
                              maxItems: 5000
                              type: array
                              items:
                                type: string
                            roles:
                              minItems: 1
                              maxItems: 64
                              type: array
                              items:
                                type: string
                            conditions:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                  status:
                                    type: string
                                    enum:
                                      - 'True'
                                      - 'False'
                                      - Unknown
                                  reason:
                                    type: string
                                  message:
                                    type: string
                                  for:
                                    type: string
                                  heartbeatWithin:
                                    type: string
                                required:
                                  - type
                            taints:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                  value:
                                    type: string
                                  effect:
                                    type: string
                                    enum:
                                      - NoSchedule
                                      - PreferNoSchedule
                                      - NoExecute
                                required:
                                  - key
                            allocatable:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: string
                            capacity:
                              maxProperties: 256
                              type: object
                              additionalProperties:
                                type: object
                                properties:
                                  min:
                                    x-kubernetes-int-or-string: true
                                  max:
                                    x-kubernetes-int-or-string: true
                                minProperties: 1
                            annotations:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                  value:
                                    type: string
                                required:
                                  - key
                            daemonSets:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: string
                            olderThan:
                              type: string
                            window:
                              type: object
                              properties:
                                days:
                                  minItems: 1
                                  maxItems: 7
                                  type: array
                                  items:
                                    type: string
                                    enum:
                                      - Mon
                                      - Tue
                                      - Wed
                                      - Thu
                                      - Fri
                                      - Sat
                                      - Sun
                                start:
                                  type: string
                                end:
                                  type: string
                                timeZone:
                                  type: string
                            objects:
                              minItems: 1
                              maxItems: 16
                              type: array
                              items:
                                type: object
                                properties:
                                  apiVersion:
                                    type: string
                                  kind:
                                    type: string
                                  namespace:
                                    type: string
                                  name:
                                    type: string
                                  fieldPath:
                                    type: string
                                  value:
                                    type: string
                                  condition:
                                    type: string
                                required:
                                  - apiVersion
                                  - kind
                                  - name
                            podsReady:
                              minItems: 1
                              maxItems: 16
                              type: array
                              items:
                                type: object
                                properties:
                                  namespaces:
                                    minItems: 1
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                  matchLabels:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: string
                                  matchExpressions:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                        values:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                      required:
                                        - key
                                        - operator
                            noPendingPods:
                              type: object
                              properties:
                                namespaces:
                                  minItems: 1
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                matchLabels:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: string
                                matchExpressions:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                        enum:
                                          - In
                                          - NotIn
                                          - Exists
                                          - DoesNotExist
                                      values:
                                        maxItems: 1024
                                        type: array
                                        items:
                                          type: string
                                    required:
                                      - key
                                      - operator
                          description: Clauses that do not all hold. What is unknown stays unknown.
                    uncordonWhen:
                      description: 'Drover lifts its cordon only once this holds. Default: at once.'
                      type: object
                      properties:
                        matchLabels:
                          description: Labels that the Node has, with these values.
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                              message: every key must be a qualified name, such as example.com/team
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                        matchExpressions:
                          description: Requirements on the Node's labels, all of which hold.
                          maxItems: 64
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                description: The label's key.
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                description: How the label relates to the values.
                              values:
                                description: Required for In and NotIn; not allowed otherwise.
                                maxItems: 1024
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            required:
                              - key
                              - operator
                            description: One requirement on a label.
                            x-kubernetes-validations:
                              - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                message: In and NotIn need values; Exists and DoesNotExist take none
                        names:
                          description: Globs, one of which matches the Node's name.
                          minItems: 1
                          maxItems: 5000
                          type: array
                          items:
                            type: string
                            maxLength: 253
                            pattern: ^[-a-z0-9.*?]+$
                        roles:
                          description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                          minItems: 1
                          maxItems: 64
                          type: array
                          items:
                            type: string
                            maxLength: 63
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        conditions:
                          description: Conditions that the Node has. One that is absent is false.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              type:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                description: The condition's type, such as Ready or KernelDeadlock.
                              status:
                                description: 'Its status. Default: True.'
                                type: string
                                enum:
                                  - 'True'
                                  - 'False'
                                  - Unknown
                              reason:
                                description: 'A glob that its reason matches. Default: any.'
                                type: string
                                maxLength: 256
                                pattern: ^\S+$
                              message:
                                description: 'A glob that its whole message matches. Default: any.'
                                type: string
                                maxLength: 256
                              for:
                                description: How long it has had that status, at least.
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              heartbeatWithin:
                                description: Its lastHeartbeatTime is at most this old.
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                            required:
                              - type
                        taints:
                          description: Taints that the Node has.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                description: The taint's key.
                              value:
                                description: 'Its value. Default: any.'
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              effect:
                                description: 'Its effect. Default: any.'
                                type: string
                                enum:
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                            required:
                              - key
                        allocatable:
                          description: Resources of which the Node offers more than zero.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        capacity:
                          description: For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.
                          maxProperties: 256
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              min:
                                description: The least amount.
                                x-kubernetes-int-or-string: true
                                pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                              max:
                                description: The amount is below this.
                                x-kubernetes-int-or-string: true
                                pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                            description: A range of amounts.
                            minProperties: 1
                        annotations:
                          description: Annotations that the Node has.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                description: The annotation's key.
                                pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              value:
                                description: 'Its value. Default: any.'
                                type: string
                            required:
                              - key
                        daemonSets:
                          description: DaemonSets, as namespace/name, that each have a Ready pod on the Node.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: string
                            maxLength: 317
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        olderThan:
                          description: The Node's least age.
                          type: string
                          maxLength: 64
                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                        window:
                          description: A span of wall-clock time that is open now.
                          type: object
                          properties:
                            days:
                              description: 'The days on which the window opens. Default: every day.'
                              minItems: 1
                              maxItems: 7
                              type: array
                              items:
                                type: string
                                enum:
                                  - Mon
                                  - Tue
                                  - Wed
                                  - Thu
                                  - Fri
                                  - Sat
                                  - Sun
                            start:
                              description: 'When it opens, as HH:MM. Default: 00:00.'
                              type: string
                              maxLength: 64
                              pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                            end:
                              description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                              type: string
                              maxLength: 64
                              pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                            timeZone:
                              description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                              type: string
                              maxLength: 64
                              pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                        anyOf:
                          minItems: 1
                          maxItems: 16
                          type: array
                          items:
                            type: object
                            properties:
                              matchLabels:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              matchExpressions:
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                    values:
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  required:
                                    - key
                                    - operator
                              names:
                                minItems: 1
                                maxItems: 5000
                                type: array
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[-a-z0-9.*?]+$
                              roles:
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              conditions:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    status:
                                      type: string
                                      enum:
                                        - 'True'
                                        - 'False'
                                        - Unknown
                                    reason:
                                      type: string
                                      maxLength: 256
                                      pattern: ^\S+$
                                    message:
                                      type: string
                                      maxLength: 256
                                    for:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    heartbeatWithin:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  required:
                                    - type
                              taints:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    effect:
                                      type: string
                                      enum:
                                        - NoSchedule
                                        - PreferNoSchedule
                                        - NoExecute
                                  required:
                                    - key
                              allocatable:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              capacity:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: object
                                  properties:
                                    min:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    max:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                  minProperties: 1
                              annotations:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                  required:
                                    - key
                              daemonSets:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              olderThan:
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              window:
                                type: object
                                properties:
                                  days:
                                    minItems: 1
                                    maxItems: 7
                                    type: array
                                    items:
                                      type: string
                                      enum:
                                        - Mon
                                        - Tue
                                        - Wed
                                        - Thu
                                        - Fri
                                        - Sat
                                        - Sun
                                  start:
                                    type: string
                                    maxLength: 64
                                    pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                  end:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                  timeZone:
                                    type: string
                                    maxLength: 64
                                    pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                              not:
                                minProperties: 1
                                type: object
                                properties:
                                  matchLabels:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  matchExpressions:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                        values:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      required:
                                        - key
                                        - operator
                                  names:
                                    minItems: 1
                                    maxItems: 5000
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 253
                                      pattern: ^[-a-z0-9.*?]+$
                                  roles:
                                    minItems: 1
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  conditions:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        type:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        status:
                                          type: string
                                          enum:
                                            - 'True'
                                            - 'False'
                                            - Unknown
                                        reason:
                                          type: string
                                          maxLength: 256
                                          pattern: ^\S+$
                                        message:
                                          type: string
                                          maxLength: 256
                                        for:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                        heartbeatWithin:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                      required:
                                        - type
                                  taints:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        value:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        effect:
                                          type: string
                                          enum:
                                            - NoSchedule
                                            - PreferNoSchedule
                                            - NoExecute
                                      required:
                                        - key
                                  allocatable:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  capacity:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: object
                                      properties:
                                        min:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                        max:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                      minProperties: 1
                                  annotations:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        value:
                                          type: string
                                      required:
                                        - key
                                  daemonSets:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 317
                                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                  olderThan:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  window:
                                    type: object
                                    properties:
                                      days:
                                        minItems: 1
                                        maxItems: 7
                                        type: array
                                        items:
                                          type: string
                                          enum:
                                            - Mon
                                            - Tue
                                            - Wed
                                            - Thu
                                            - Fri
                                            - Sat
                                            - Sun
                                      start:
                                        type: string
                                        maxLength: 64
                                        pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                      end:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                      timeZone:
                                        type: string
                                        maxLength: 64
                                        pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                            minProperties: 1
                          description: Sets of clauses, one of which holds. Each may have a not.
                        not:
                          minProperties: 1
                          type: object
                          properties:
                            matchLabels:
                              maxProperties: 256
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            matchExpressions:
                              maxItems: 64
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  operator:
                                    type: string
                                    enum:
                                      - In
                                      - NotIn
                                      - Exists
                                      - DoesNotExist
                                  values:
                                    maxItems: 1024
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                required:
                                  - key
                                  - operator
                            names:
                              minItems: 1
                              maxItems: 5000
                              type: array
                              items:
                                type: string
                                maxLength: 253
                                pattern: ^[-a-z0-9.*?]+$
                            roles:
                              minItems: 1
                              maxItems: 64
                              type: array
                              items:
                                type: string
                                maxLength: 63
                                pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            conditions:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  status:
                                    type: string
                                    enum:
                                      - 'True'
                                      - 'False'
                                      - Unknown
                                  reason:
                                    type: string
                                    maxLength: 256
                                    pattern: ^\S+$
                                  message:
                                    type: string
                                    maxLength: 256
                                  for:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  heartbeatWithin:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                required:
                                  - type
                            taints:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  value:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  effect:
                                    type: string
                                    enum:
                                      - NoSchedule
                                      - PreferNoSchedule
                                      - NoExecute
                                required:
                                  - key
                            allocatable:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            capacity:
                              maxProperties: 256
                              type: object
                              additionalProperties:
                                type: object
                                properties:
                                  min:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                  max:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                minProperties: 1
                            annotations:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  value:
                                    type: string
                                required:
                                  - key
                            daemonSets:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: string
                                maxLength: 317
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            olderThan:
                              type: string
                              maxLength: 64
                              pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                            window:
                              type: object
                              properties:
                                days:
                                  minItems: 1
                                  maxItems: 7
                                  type: array
                                  items:
                                    type: string
                                    enum:
                                      - Mon
                                      - Tue
                                      - Wed
                                      - Thu
                                      - Fri
                                      - Sat
                                      - Sun
                                start:
                                  type: string
                                  maxLength: 64
                                  pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                end:
                                  type: string
                                  maxLength: 64
                                  pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                timeZone:
                                  type: string
                                  maxLength: 64
                                  pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                          description: Clauses that do not all hold. What is unknown stays unknown.
                    whileCordoned:
                      description: Labels and annotations that a member has while it is cordoned for one of Drover's reasons.
                      type: object
                      properties:
                        labels:
                          description: Labels to set.
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                              message: every key must be a qualified name, such as example.com/team
                            - rule: self.all(key, !key.startsWith('drover.dev/') && !(key in ["kubernetes.io/hostname","kubernetes.io/os","kubernetes.io/arch","beta.kubernetes.io/os","beta.kubernetes.io/arch"]))
                              message: no key may start with drover.dev/ or be kubernetes.io/hostname, kubernetes.io/os, kubernetes.io/arch, beta.kubernetes.io/os, beta.kubernetes.io/arch
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                        annotations:
                          description: Annotations to set.
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: self.all(key, key.lowerAscii().matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                              message: every key must be a qualified name, such as example.com/team
                            - rule: self.all(key, !key.startsWith('drover.dev/') && !(key in ["node-manager.deckhouse.io/last-applied-node-template","scheduler.alpha.kubernetes.io/preferAvoidPods","scheduler.alpha.kubernetes.io/taints"]))
                              message: no key may start with drover.dev/ or be node-manager.deckhouse.io/last-applied-node-template, scheduler.alpha.kubernetes.io/preferAvoidPods, scheduler.alpha.kubernetes.io/taints
                          type: object
                          additionalProperties:
                            type: string
                    windows:
                      description: 'When voluntary cordons may start. Default: at any time.'
                      minItems: 1
                      maxItems: 32
                      type: array
                      items:
                        type: object
                        properties:
                          days:
                            description: 'The days on which the window opens. Default: every day.'
                            minItems: 1
                            maxItems: 7
                            type: array
                            items:
                              type: string
                              enum:
                                - Mon
                                - Tue
                                - Wed
                                - Thu
                                - Fri
                                - Sat
                                - Sun
                          start:
                            description: 'When it opens, as HH:MM. Default: 00:00.'
                            type: string
                            maxLength: 64
                            pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                          end:
                            description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                            type: string
                            maxLength: 64
                            pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                          timeZone:
                            description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                            type: string
                            maxLength: 64
                            pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                    rules:
                      description: Reasons to cordon a member.
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - name
                      maxItems: 32
                      type: array
                      items:
                        description: One reason.
                        x-kubernetes-validations:
                          - rule: '!has(self.whileDrained) || (has(self.drain) && self.drain)'
                            message: 'whileDrained needs drain: true'
                        type: object
                        properties:
                          name:
                            type: string
                            maxLength: 63
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            description: Names the rule in the record, in Events and in warnings.
                          when:
                            description: The Node is cordoned while this holds.
                            type: object
                            properties:
                              matchLabels:
                                description: Labels that the Node has, with these values.
                                maxProperties: 256
                                x-kubernetes-validations:
                                  - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                    message: every key must be a qualified name, such as example.com/team
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              matchExpressions:
                                description: Requirements on the Node's labels, all of which hold.
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      description: The label's key.
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      description: How the label relates to the values.
                                    values:
                                      description: Required for In and NotIn; not allowed otherwise.
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  required:
                                    - key
                                    - operator
                                  description: One requirement on a label.
                                  x-kubernetes-validations:
                                    - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                      message: In and NotIn need values; Exists and DoesNotExist take none
                              names:
                                description: Globs, one of which matches the Node's name.
                                minItems: 1
                                maxItems: 5000
                                type: array
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[-a-z0-9.*?]+$
                              roles:
                                description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              conditions:
                                description: Conditions that the Node has. One that is absent is false.
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      description: The condition's type, such as Ready or KernelDeadlock.
                                    status:
                                      description: 'Its status. Default: True.'
                                      type: string
                                      enum:
                                        - 'True'
                                        - 'False'
                                        - Unknown
                                    reason:
                                      description: 'A glob that its reason matches. Default: any.'
                                      type: string
                                      maxLength: 256
                                      pattern: ^\S+$
                                    message:
                                      description: 'A glob that its whole message matches. Default: any.'
                                      type: string
                                      maxLength: 256
                                    for:
                                      description: How long it has had that status, at least.
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    heartbeatWithin:
                                      description: Its lastHeartbeatTime is at most this old.
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  required:
                                    - type
                              taints:
                                description: Taints that the Node has.
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      description: The taint's key.
                                    value:
                                      description: 'Its value. Default: any.'
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    effect:
                                      description: 'Its effect. Default: any.'
                                      type: string
                                      enum:
                                        - NoSchedule
                                        - PreferNoSchedule
                                        - NoExecute
                                  required:
                                    - key
                              allocatable:
                                description: Resources of which the Node offers more than zero.
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              capacity:
                                description: For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: object
                                  properties:
                                    min:
                                      description: The least amount.
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    max:
                                      description: The amount is below this.
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                  description: A range of amounts.
                                  minProperties: 1
                              annotations:
                                description: Annotations that the Node has.
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      description: The annotation's key.
                                      pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      description: 'Its value. Default: any.'
                                      type: string
                                  required:
                                    - key
                              daemonSets:
                                description: DaemonSets, as namespace/name, that each have a Ready pod on the Node.
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              olderThan:
                                description: The Node's least age.
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              window:
                                description: A span of wall-clock time that is open now.
                                type: object
                                properties:
                                  days:
                                    description: 'The days on which the window opens. Default: every day.'
                                    minItems: 1
                                    maxItems: 7
                                    type: array
                                    items:
                                      type: string
                                      enum:
                                        - Mon
                                        - Tue
                                        - Wed
                                        - Thu
                                        - Fri
                                        - Sat
                                        - Sun
                                  start:
                                    description: 'When it opens, as HH:MM. Default: 00:00.'
                                    type: string
                                    maxLength: 64
                                    pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                  end:
                                    description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                                    type: string
                                    maxLength: 64
                                    pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                  timeZone:
                                    description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                                    type: string
                                    maxLength: 64
                                    pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                              anyOf:
                                minItems: 1
                                maxItems: 16
                                type: array
                                items:
                                  type: object
                                  properties:
                                    matchLabels:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    matchExpressions:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          operator:
                                            type: string
                                            enum:
                                              - In
                                              - NotIn
                                              - Exists
                                              - DoesNotExist
                                          values:
                                            maxItems: 1024
                                            type: array
                                            items:
                                              type: string
                                              maxLength: 63
                                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        required:
                                          - key
                                          - operator
                                    names:
                                      minItems: 1
                                      maxItems: 5000
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 253
                                        pattern: ^[-a-z0-9.*?]+$
                                    roles:
                                      minItems: 1
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    conditions:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          type:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          status:
                                            type: string
                                            enum:
                                              - 'True'
                                              - 'False'
                                              - Unknown
                                          reason:
                                            type: string
                                            maxLength: 256
                                            pattern: ^\S+$
                                          message:
                                            type: string
                                            maxLength: 256
                                          for:
                                            type: string
                                            maxLength: 64
                                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                          heartbeatWithin:
                                            type: string
                                            maxLength: 64
                                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                        required:
                                          - type
                                    taints:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          value:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                          effect:
                                            type: string
                                            enum:
                                              - NoSchedule
                                              - PreferNoSchedule
                                              - NoExecute
                                        required:
                                          - key
                                    allocatable:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    capacity:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: object
                                        properties:
                                          min:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                          max:
                                            x-kubernetes-int-or-string: true
                                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                        minProperties: 1
                                    annotations:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          value:
                                            type: string
                                        required:
                                          - key
                                    daemonSets:
                                      minItems: 1
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 317
                                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                    olderThan:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    window:
                                      type: object
                                      properties:
                                        days:
                                          minItems: 1
                                          maxItems: 7
                                          type: array
                                          items:
                                            type: string
                                            enum:
                                              - Mon
                                              - Tue
                                              - Wed
                                              - Thu
                                              - Fri
                                              - Sat
                                              - Sun
                                        start:
                                          type: string
                                          maxLength: 64
                                          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                        end:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                        timeZone:
                                          type: string
                                          maxLength: 64
                                          pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                                    not:
                                      minProperties: 1
                                      type: object
                                      properties:
                                        matchLabels:
                                          maxProperties: 256
                                          type: object
                                          additionalProperties:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        matchExpressions:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                                maxLength: 317
                                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                              operator:
                                                type: string
                                                enum:
                                                  - In
                                                  - NotIn
                                                  - Exists
                                                  - DoesNotExist
                                              values:
                                                maxItems: 1024
                                                type: array
                                                items:
                                                  type: string
                                                  maxLength: 63
                                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                            required:
                                              - key
                                              - operator
                                        names:
                                          minItems: 1
                                          maxItems: 5000
                                          type: array
                                          items:
                                            type: string
                                            maxLength: 253
                                            pattern: ^[-a-z0-9.*?]+$
                                        roles:
                                          minItems: 1
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        conditions:
                                          minItems: 1
                                          maxItems: 32
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              type:
                                                type: string
                                                maxLength: 317
                                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                              status:
                                                type: string
                                                enum:
                                                  - 'True'
                                                  - 'False'
                                                  - Unknown
                                              reason:
                                                type: string
                                                maxLength: 256
                                                pattern: ^\S+$
                                              message:
                                                type: string
                                                maxLength: 256
                                              for:
                                                type: string
                                                maxLength: 64
                                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                              heartbeatWithin:
                                                type: string
                                                maxLength: 64
                                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                            required:
                                              - type
                                        taints:
                                          minItems: 1
                                          maxItems: 32
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                                maxLength: 317
                                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                              value:
                                                type: string
                                                maxLength: 63
                                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                              effect:
                                                type: string
                                                enum:
                                                  - NoSchedule
                                                  - PreferNoSchedule
                                                  - NoExecute
                                            required:
                                              - key
                                        allocatable:
                                          minItems: 1
                                          maxItems: 32
                                          type: array
                                          items:
                                            type: string
                                            maxLength: 317
                                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        capacity:
                                          maxProperties: 256
                                          type: object
                                          additionalProperties:
                                            type: object
                                            properties:
                                              min:
                                                x-kubernetes-int-or-string: true
                                                pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                              max:
                                                x-kubernetes-int-or-string: true
                                                pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                            minProperties: 1
                                        annotations:
                                          minItems: 1
                                          maxItems: 32
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                                maxLength: 317
                                                pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                              value:
                                                type: string
                                            required:
                                              - key
                                        daemonSets:
                                          minItems: 1
                                          maxItems: 32
                                          type: array
                                          items:
                                            type: string
                                            maxLength: 317
                                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                        olderThan:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                        window:
                                          type: object
                                          properties:
                                            days:
                                              minItems: 1
                                              maxItems: 7
                                              type: array
                                              items:
                                                type: string
                                                enum:
                                                  - Mon
                                                  - Tue
                                                  - Wed
                                                  - Thu
                                                  - Fri
                                                  - Sat
                                                  - Sun
                                            start:
                                              type: string
                                              maxLength: 64
                                              pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                            end:
                                              type: string
                                              maxLength: 64
                                              pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                            timeZone:
                                              type: string
                                              maxLength: 64
                                              pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                                  minProperties: 1
                                description: Sets of clauses, one of which holds. Each may have a not.
                              not:
                                minProperties: 1
                                type: object
                                properties:
                                  matchLabels:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  matchExpressions:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                        values:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      required:
                                        - key
                                        - operator
                                  names:
                                    minItems: 1
                                    maxItems: 5000
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 253
                                      pattern: ^[-a-z0-9.*?]+$
                                  roles:
                                    minItems: 1
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  conditions:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        type:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        status:
                                          type: string
                                          enum:
                                            - 'True'
                                            - 'False'
                                            - Unknown
                                        reason:
                                          type: string
                                          maxLength: 256
                                          pattern: ^\S+$
                                        message:
                                          type: string
                                          maxLength: 256
                                        for:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                        heartbeatWithin:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                      required:
                                        - type
                                  taints:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        value:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        effect:
                                          type: string
                                          enum:
                                            - NoSchedule
                                            - PreferNoSchedule
                                            - NoExecute
                                      required:
                                        - key
                                  allocatable:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  capacity:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: object
                                      properties:
                                        min:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                        max:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                      minProperties: 1
                                  annotations:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        value:
                                          type: string
                                      required:
                                        - key
                                  daemonSets:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 317
                                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                  olderThan:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  window:
                                    type: object
                                    properties:
                                      days:
                                        minItems: 1
                                        maxItems: 7
                                        type: array
                                        items:
                                          type: string
                                          enum:
                                            - Mon
                                            - Tue
                                            - Wed
                                            - Thu
                                            - Fri
                                            - Sat
                                            - Sun
                                      start:
                                        type: string
                                        maxLength: 64
                                        pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                      end:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                      timeZone:
                                        type: string
                                        maxLength: 64
                                        pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                                description: Clauses that do not all hold. What is unknown stays unknown.
                          drain:
                            description: 'Also evict the Node''s pods. Default: false.'
                            type: boolean
                          minDuration:
                            description: 'The least time that the cordon lasts, against flapping. Default: 0s.'
                            type: string
                            maxLength: 64
                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                          onManualUncordon:
                            description: Yield (the default) leaves a Node that a person uncordoned alone until the rule stops holding; Recordon does not.
                            type: string
                            enum:
                              - Yield
                              - Recordon
                          priority:
                            description: 'A free place in the budget goes to the highest. Default: 0.'
                            type: integer
                            minimum: -2147483648
                            maximum: 2147483647
                          maxMatching:
                            description: While more members than this match the rule, its signal is suspect and it starts nothing. A number or a percentage.
                            x-kubernetes-int-or-string: true
                            pattern: ^(100|[1-9]?[0-9])%$
                            minimum: 0
                          whileDrained:
                            description: Labels and annotations that the Node has while it is drained and the rule holds.
                            type: object
                            properties:
                              labels:
                                description: Labels to set.
                                maxProperties: 256
                                x-kubernetes-validations:
                                  - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                    message: every key must be a qualified name, such as example.com/team
                                  - rule: self.all(key, !key.startsWith('drover.dev/') && !(key in ["kubernetes.io/hostname","kubernetes.io/os","kubernetes.io/arch","beta.kubernetes.io/os","beta.kubernetes.io/arch"]))
                                    message: no key may start with drover.dev/ or be kubernetes.io/hostname, kubernetes.io/os, kubernetes.io/arch, beta.kubernetes.io/os, beta.kubernetes.io/arch
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              annotations:
                                description: Annotations to set.
                                maxProperties: 256
                                x-kubernetes-validations:
                                  - rule: self.all(key, key.lowerAscii().matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                    message: every key must be a qualified name, such as example.com/team
                                  - rule: self.all(key, !key.startsWith('drover.dev/') && !(key in ["node-manager.deckhouse.io/last-applied-node-template","scheduler.alpha.kubernetes.io/preferAvoidPods","scheduler.alpha.kubernetes.io/taints"]))
                                    message: no key may start with drover.dev/ or be node-manager.deckhouse.io/last-applied-node-template, scheduler.alpha.kubernetes.io/preferAvoidPods, scheduler.alpha.kubernetes.io/taints
                                type: object
                                additionalProperties:
                                  type: string
                        required:
                          - name
                          - when
                    cloudEvents:
                      description: What to do when the cloud warns about a member's instance.
                      type: object
                      properties:
                        interruption:
                          description: 'The instance is going away. Outside budget and windows. Default: Drain.'
                          type: string
                          enum:
                            - Ignore
                            - Cordon
                            - Drain
                        rebalance:
                          description: 'The cloud recommends moving off the instance. Voluntary. Default: Ignore.'
                          type: string
                          enum:
                            - Ignore
                            - Cordon
                            - Drain
                        scheduledChange:
                          description: 'Maintenance is scheduled for the instance. Voluntary. Default: Cordon.'
                          type: string
                          enum:
                            - Ignore
                            - Cordon
                            - Drain
                    drain:
                      description: How members are drained.
                      type: object
                      properties:
                        timeout:
                          description: 'How long a drain may go without an eviction before onTimeout applies. Default: 15m.'
                          type: string
                          maxLength: 64
                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                        onTimeout:
                          description: Wait (the default) goes on evicting; Delete deletes the pods that a PodDisruptionBudget holds; Release returns the Node, which asks again later.
                          type: string
                          enum:
                            - Wait
                            - Delete
                            - Release
                        startWhen:
                          description: 'A drain evicts its first pod only once this holds. Default: at once.'
                          type: object
                          properties:
                            matchLabels:
                              description: Labels that the Node has, with these values.
                              maxProperties: 256
                              x-kubernetes-validations:
                                - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                  message: every key must be a qualified name, such as example.com/team
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            matchExpressions:
                              description: Requirements on the Node's labels, all of which hold.
                              maxItems: 64
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    description: The label's key.
                                  operator:
                                    type: string
                                    enum:
                                      - In
                                      - NotIn
                                      - Exists
                                      - DoesNotExist
                                    description: How the label relates to the values.
                                  values:
                                    description: Required for In and NotIn; not allowed otherwise.
                                    maxItems: 1024
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                required:
                                  - key
                                  - operator
                                description: One requirement on a label.
                                x-kubernetes-validations:
                                  - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                    message: In and NotIn need values; Exists and DoesNotExist take none
                            names:
                              description: Globs, one of which matches the Node's name.
                              minItems: 1
                              maxItems: 5000
                              type: array
                              items:
                                type: string
                                maxLength: 253
                                pattern: ^[-a-z0-9.*?]+$
                            roles:
                              description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                              minItems: 1
                              maxItems: 64
                              type: array
                              items:
                                type: string
                                maxLength: 63
                                pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            conditions:
                              description: Conditions that the Node has. One that is absent is false.
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    description: The condition's type, such as Ready or KernelDeadlock.
                                  status:
                                    description: 'Its status. Default: True.'
                                    type: string
                                    enum:
                                      - 'True'
                                      - 'False'
                                      - Unknown
                                  reason:
                                    description: 'A glob that its reason matches. Default: any.'
                                    type: string
                                    maxLength: 256
                                    pattern: ^\S+$
                                  message:
                                    description: 'A glob that its whole message matches. Default: any.'
                                    type: string
                                    maxLength: 256
                                  for:
                                    description: How long it has had that status, at least.
                                    type: string
                                    maxLength: 64
                                    pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  heartbeatWithin:
                                    description: Its lastHeartbeatTime is at most this old.
                                    type: string
                                    maxLength: 64
                                    pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                required:
                                  - type
                            taints:
                              description: Taints that the Node has.
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    description: The taint's key.
                                  value:
                                    description: 'Its value. Default: any.'
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  effect:
                                    description: 'Its effect. Default: any.'
                                    type: string
                                    enum:
                                      - NoSchedule
                                      - PreferNoSchedule
                                      - NoExecute
                                required:
                                  - key
                            allocatable:
                              description: Resources of which the Node offers more than zero.
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            capacity:
                              description: For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.
                              maxProperties: 256
                              type: object
                              additionalProperties:
                                type: object
                                properties:
                                  min:
                                    description: The least amount.
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                  max:
                                    description: The amount is below this.
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                description: A range of amounts.
                                minProperties: 1
                            annotations:
                              description: Annotations that the Node has.
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    description: The annotation's key.
                                    pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  value:
                                    description: 'Its value. Default: any.'
                                    type: string
                                required:
                                  - key
                            daemonSets:
                              description: DaemonSets, as namespace/name, that each have a Ready pod on the Node.
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: string
                                maxLength: 317
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            olderThan:
                              description: The Node's least age.
                              type: string
                              maxLength: 64
                              pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                            window:
                              description: A span of wall-clock time that is open now.
                              type: object
                              properties:
                                days:
                                  description: 'The days on which the window opens. Default: every day.'
                                  minItems: 1
                                  maxItems: 7
                                  type: array
                                  items:
                                    type: string
                                    enum:
                                      - Mon
                                      - Tue
                                      - Wed
                                      - Thu
                                      - Fri
                                      - Sat
                                      - Sun
                                start:
                                  description: 'When it opens, as HH:MM. Default: 00:00.'
                                  type: string
                                  maxLength: 64
                                  pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                end:
                                  description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                                  type: string
                                  maxLength: 64
                                  pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                timeZone:
                                  description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                                  type: string
                                  maxLength: 64
                                  pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                            objects:
                              description: Objects that each have a value or a condition. One that is absent or may not be read is unknown.
                              minItems: 1
                              maxItems: 16
                              type: array
                              items:
                                description: One object, and what it has to show.
                                x-kubernetes-validations:
                                  - rule: self.apiVersion != 'v1' || self.kind != 'Secret'
                                    message: Drover reads no Secret, since a status would tell its value; publish the state in another object
                                  - rule: has(self.fieldPath) == has(self.value) && has(self.fieldPath) != has(self.condition)
                                    message: write either fieldPath and value, or condition
                                type: object
                                properties:
                                  apiVersion:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9][-a-z0-9.]*[/])?v[0-9][a-z0-9]*$
                                    description: Such as v1 or apps/v1.
                                  kind:
                                    type: string
                                    maxLength: 63
                                    pattern: ^[A-Z][A-Za-z0-9]*$
                                    description: Such as Deployment.
                                  namespace:
                                    description: Required if the kind is namespaced.
                                    type: string
                                    maxLength: 63
                                    pattern: ^[a-z0-9][-a-z0-9]*$
                                  name:
                                    type: string
                                    maxLength: 253
                                    pattern: ^[A-Za-z0-9][-A-Za-z0-9_.:]*$
                                    description: The object's name.
                                  fieldPath:
                                    description: A field, such as status.phase or metadata.labels['example.com/state'].
                                    type: string
                                    maxLength: 512
                                    pattern: ^[.]?[-A-Za-z0-9_]+([.][-A-Za-z0-9_]+|\[[0-9]+\]|\['[^']+'\])*$
                                  value:
                                    description: What that field holds. A number or a boolean is compared as text.
                                    type: string
                                  condition:
                                    description: The type of a condition that is True.
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                required:
                                  - apiVersion
                                  - kind
                                  - name
                            podsReady:
                              description: Each entry matches at least one unfinished pod, and all that it matches are Ready.
                              minItems: 1
                              maxItems: 16
                              type: array
                              items:
                                type: object
                                properties:
                                  namespaces:
                                    description: 'Globs, one of which matches the pod''s namespace. Default: any.'
                                    minItems: 1
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^[-a-z0-9*?]+$
                                  matchLabels:
                                    description: Labels that the pod has, with these values.
                                    maxProperties: 256
                                    x-kubernetes-validations:
                                      - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                        message: every key must be a qualified name, such as example.com/team
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  matchExpressions:
                                    description: Requirements on the pod's labels, all of which hold.
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          description: The label's key.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          description: How the label relates to the values.
                                        values:
                                          description: Required for In and NotIn; not allowed otherwise.
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      required:
                                        - key
                                        - operator
                                      description: One requirement on a label.
                                      x-kubernetes-validations:
                                        - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                          message: In and NotIn need values; Exists and DoesNotExist take none
                            noPendingPods:
                              description: No unschedulable pod that this matches would fit a member. {} matches all.
                              type: object
                              properties:
                                namespaces:
                                  description: 'Globs, one of which matches the pod''s namespace. Default: any.'
                                  minItems: 1
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^[-a-z0-9*?]+$
                                matchLabels:
                                  description: Labels that the pod has, with these values.
                                  maxProperties: 256
                                  x-kubernetes-validations:
                                    - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                      message: every key must be a qualified name, such as example.com/team
                                  type: object
                                  additionalProperties:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                matchExpressions:
                                  description: Requirements on the pod's labels, all of which hold.
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                        maxLength: 317
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        description: The label's key.
                                      operator:
                                        type: string
                                        enum:
                                          - In
                                          - NotIn
                                          - Exists
                                          - DoesNotExist
                                        description: How the label relates to the values.
                                      values:
                                        description: Required for In and NotIn; not allowed otherwise.
                                        maxItems: 1024
                                        type: array
                                        items:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    required:
                                      - key
                                      - operator
                                    description: One requirement on a label.
                                    x-kubernetes-validations:
                                      - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                        message: In and NotIn need values; Exists and DoesNotExist take none
                            anyOf:
                              minItems: 1
                              maxItems: 16
                              type: array
                              items:
                                type: object
                                properties:
                                  matchLabels:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: string
                                  matchExpressions:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                        values:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                      required:
                                        - key
                                        - operator
                                  names:
                                    minItems: 1
                                    maxItems: 5000
                                    type: array
                                    items:
                                      type: string
                                  roles:
                                    minItems: 1
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                  conditions:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        type:
                                          type: string
                                        status:
                                          type: string
                                          enum:
                                            - 'True'
                                            - 'False'
                                            - Unknown
                                        reason:
                                          type: string
                                        message:
                                          type: string
                                        for:
                                          type: string
                                        heartbeatWithin:
                                          type: string
                                      required:
                                        - type
                                  taints:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        value:
                                          type: string
                                        effect:
                                          type: string
                                          enum:
                                            - NoSchedule
                                            - PreferNoSchedule
                                            - NoExecute
                                      required:
                                        - key
                                  allocatable:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: string
                                  capacity:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: object
                                      properties:
                                        min:
                                          x-kubernetes-int-or-string: true
                                        max:
                                          x-kubernetes-int-or-string: true
                                      minProperties: 1
                                  annotations:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        value:
                                          type: string
                                      required:
                                        - key
                                  daemonSets:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: string
                                  olderThan:
                                    type: string
                                  window:
                                    type: object
                                    properties:
                                      days:
                                        minItems: 1
                                        maxItems: 7
                                        type: array
                                        items:
                                          type: string
                                          enum:
                                            - Mon
                                            - Tue
                                            - Wed
                                            - Thu
                                            - Fri
                                            - Sat
                                            - Sun
                                      start:
                                        type: string
                                      end:
                                        type: string
                                      timeZone:
                                        type: string
                                  objects:
                                    minItems: 1
                                    maxItems: 16
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        apiVersion:
                                          type: string
                                        kind:
                                          type: string
                                        namespace:
                                          type: string
                                        name:
                                          type: string
                                        fieldPath:
                                          type: string
                                        value:
                                          type: string
                                        condition:
                                          type: string
                                      required:
                                        - apiVersion
                                        - kind
                                        - name
                                  podsReady:
                                    minItems: 1
                                    maxItems: 16
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        namespaces:
                                          minItems: 1
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                        matchLabels:
                                          maxProperties: 256
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                                enum:
                                                  - In
                                                  - NotIn
                                                  - Exists
                                                  - DoesNotExist
                                              values:
                                                maxItems: 1024
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                              - key
                                              - operator
                                  noPendingPods:
                                    type: object
                                    properties:
                                      namespaces:
                                        minItems: 1
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: string
                                      matchLabels:
                                        maxProperties: 256
                                        type: object
                                        additionalProperties:
                                          type: string
                                      matchExpressions:
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                            values:
                                              maxItems: 1024
                                              type: array
                                              items:
                                                type: string
                                          required:
                                            - key
                                            - operator
                                  not:
                                    minProperties: 1
                                    type: object
                                    properties:
                                      matchLabels:
                                        maxProperties: 256
                                        type: object
                                        additionalProperties:
                                          type: string
                                      matchExpressions:
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                            values:
                                              maxItems: 1024
                                              type: array
                                              items:
                                                type: string
                                          required:
                                            - key
                                            - operator
                                      names:
                                        minItems: 1
                                        maxItems: 5000
                                        type: array
                                        items:
                                          type: string
                                      roles:
                                        minItems: 1
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: string
                                      conditions:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            type:
                                              type: string
                                            status:
                                              type: string
                                              enum:
                                                - 'True'
                                                - 'False'
                                                - Unknown
                                            reason:
                                              type: string
                                            message:
                                              type: string
                                            for:
                                              type: string
                                            heartbeatWithin:
                                              type: string
                                          required:
                                            - type
                                      taints:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            value:
                                              type: string
                                            effect:
                                              type: string
                                              enum:
                                                - NoSchedule
                                                - PreferNoSchedule
                                                - NoExecute
                                          required:
                                            - key
                                      allocatable:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        items:
                                          type: string
                                      capacity:
                                        maxProperties: 256
                                        type: object
                                        additionalProperties:
                                          type: object
                                          properties:
                                            min:
                                              x-kubernetes-int-or-string: true
                                            max:
                                              x-kubernetes-int-or-string: true
                                          minProperties: 1
                                      annotations:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - key
                                      daemonSets:
                                        minItems: 1
                                        maxItems: 32
                                        type: array
                                        items:
                                          type: string
                                      olderThan:
                                        type: string
                                      window:
                                        type: object
                                        properties:
                                          days:
                                            minItems: 1
                                            maxItems: 7
                                            type: array
                                            items:
                                              type: string
                                              enum:
                                                - Mon
                                                - Tue
                                                - Wed
                                                - Thu
                                                - Fri
                                                - Sat
                                                - Sun
                                          start:
                                            type: string
                                          end:
                                            type: string
                                          timeZone:
                                            type: string
                                      objects:
                                        minItems: 1
                                        maxItems: 16
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            apiVersion:
                                              type: string
                                            kind:
                                              type: string
                                            namespace:
                                              type: string
                                            name:
                                              type: string
                                            fieldPath:
                                              type: string
                                            value:
                                              type: string
                                            condition:
                                              type: string
                                          required:
                                            - apiVersion
                                            - kind
                                            - name
                                      podsReady:
                                        minItems: 1
                                        maxItems: 16
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            namespaces:
                                              minItems: 1
                                              maxItems: 64
                                              type: array
                                              items:
                                                type: string
                                            matchLabels:
                                              maxProperties: 256
                                              type: object
                                              additionalProperties:
                                                type: string
                                            matchExpressions:
                                              maxItems: 64
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                    enum:
                                                      - In
                                                      - NotIn
                                                      - Exists
                                                      - DoesNotExist
                                                  values:
                                                    maxItems: 1024
                                                    type: array
                                                    items:
                                                      type: string
                                                required:
                                                  - key
                                                  - operator
                                      noPendingPods:
                                        type: object
                                        properties:
                                          namespaces:
                                            minItems: 1
                                            maxItems: 64
                                            type: array
                                            items:
                                              type: string
                                          matchLabels:
                                            maxProperties: 256
                                            type: object
                                            additionalProperties:
                                              type: string
                                          matchExpressions:
                                            maxItems: 64
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                  enum:
                                                    - In
                                                    - NotIn
                                                    - Exists
                                                    - DoesNotExist
                                                values:
                                                  maxItems: 1024
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                                - key
                                                - operator
                                minProperties: 1
                              description: Sets of clauses, one of which holds. Each may have a not.
                            not:
                              minProperties: 1
                              type: object
                              properties:
                                matchLabels:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: string
                                matchExpressions:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                        enum:
                                          - In
                                          - NotIn
                                          - Exists
                                          - DoesNotExist
                                      values:
                                        maxItems: 1024
                                        type: array
                                        items:
                                          type: string
                                    required:
                                      - key
                                      - operator
                                names:
                                  minItems: 1
                                  maxItems: 5000
                                  type: array
                                  items:
                                    type: string
                                roles:
                                  minItems: 1
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                conditions:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      type:
                                        type: string
                                      status:
                                        type: string
                                        enum:
                                          - 'True'
                                          - 'False'
                                          - Unknown
                                      reason:
                                        type: string
                                      message:
                                        type: string
                                      for:
                                        type: string
                                      heartbeatWithin:
                                        type: string
                                    required:
                                      - type
                                taints:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      value:
                                        type: string
                                      effect:
                                        type: string
                                        enum:
                                          - NoSchedule
                                          - PreferNoSchedule
                                          - NoExecute
                                    required:
                                      - key
                                allocatable:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: string
                                capacity:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: object
                                    properties:
                                      min:
                                        x-kubernetes-int-or-string: true
                                      max:
                                        x-kubernetes-int-or-string: true
                                    minProperties: 1
                                annotations:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      value:
                                        type: string
                                    required:
                                      - key
                                daemonSets:
                                  minItems: 1
                                  maxItems: 32
                                  type: array
                                  items:
                                    type: string
                                olderThan:
                                  type: string
                                window:
                                  type: object
                                  properties:
                                    days:
                                      minItems: 1
                                      maxItems: 7
                                      type: array
                                      items:
                                        type: string
                                        enum:
                                          - Mon
                                          - Tue
                                          - Wed
                                          - Thu
                                          - Fri
                                          - Sat
                                          - Sun
                                    start:
                                      type: string
                                    end:
                                      type: string
                                    timeZone:
                                      type: string
                                objects:
                                  minItems: 1
                                  maxItems: 16
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      apiVersion:
                                        type: string
                                      kind:
                                        type: string
                                      namespace:
                                        type: string
                                      name:
                                        type: string
                                      fieldPath:
                                        type: string
                                      value:
                                        type: string
                                      condition:
                                        type: string
                                    required:
                                      - apiVersion
                                      - kind
                                      - name
                                podsReady:
                                  minItems: 1
                                  maxItems: 16
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      namespaces:
                                        minItems: 1
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: string
                                      matchLabels:
                                        maxProperties: 256
                                        type: object
                                        additionalProperties:
                                          type: string
                                      matchExpressions:
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                            values:
                                              maxItems: 1024
                                              type: array
                                              items:
                                                type: string
                                          required:
                                            - key
                                            - operator
                                noPendingPods:
                                  type: object
                                  properties:
                                    namespaces:
                                      minItems: 1
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                    matchLabels:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: string
                                    matchExpressions:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                            enum:
                                              - In
                                              - NotIn
                                              - Exists
                                              - DoesNotExist
                                          values:
                                            maxItems: 1024
                                            type: array
                                            items:
                                              type: string
                                        required:
                                          - key
                                          - operator
                              description: Clauses that do not all hold. What is unknown stays unknown.
                        deleteEmptyDirData:
                          description: 'Evict pods that have an emptyDir volume. Default: only in an interruption.'
                          type: boolean
                        force:
                          description: 'Evict pods that no controller would make again. Default: only in an interruption.'
                          type: boolean
                        delay:
                          description: 'From the cordon to the first eviction. Default: 0s.'
                          type: string
                          maxLength: 64
                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                        detachTimeout:
                          description: 'How long to wait for volumes to detach, once the pods are gone. Default: 2m.'
                          type: string
                          maxLength: 64
                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                        doNotEvict:
                          description: 'What to do with a pod that asks Karpenter or cluster-autoscaler to spare it. Default: Evict, as kubectl does.'
                          type: string
                          enum:
                            - Evict
                            - Wait
                        pods:
                          description: The first entry that matches a pod says what happens to it, and when.
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              namespaces:
                                description: 'Globs, one of which matches the pod''s namespace. Default: any.'
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[-a-z0-9*?]+$
                              matchLabels:
                                description: Labels that the pod has, with these values.
                                maxProperties: 256
                                x-kubernetes-validations:
                                  - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                    message: every key must be a qualified name, such as example.com/team
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              matchExpressions:
                                description: Requirements on the pod's labels, all of which hold.
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      description: The label's key.
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      description: How the label relates to the values.
                                    values:
                                      description: Required for In and NotIn; not allowed otherwise.
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  required:
                                    - key
                                    - operator
                                  description: One requirement on a label.
                                  x-kubernetes-validations:
                                    - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                      message: In and NotIn need values; Exists and DoesNotExist take none
                              action:
                                description: Evict (the default); Wait, for the pod to finish by itself; or Skip, which leaves it as a DaemonSet's.
                                type: string
                                enum:
                                  - Evict
                                  - Wait
                                  - Skip
                              order:
                                description: 'Lower goes first. Default: 0, but last for the two system priority classes.'
                                type: integer
                                minimum: -2147483648
                                maximum: 2147483647
                rollout:
                  description: 'Paces edits of the group: they reach running Nodes a few at a time. {} takes the defaults.'
                  type: object
                  properties:
                    maxNodes:
                      description: 'How many Nodes may be in flight: a number, or a percentage of the members and those still to leave, rounded up. 0 holds the rollout. Default: 1.'
                      x-kubernetes-int-or-string: true
                      pattern: ^(100|[1-9]?[0-9])%$
                      minimum: 0
                    soak:
                      description: 'The least time for which a Node is in flight after it has taken an edit. Default: 5m.'
                      type: string
                      maxLength: 64
                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                    healthy:
                      description: 'A Node stays in flight until this holds, and has failed whenever it does not. Default: it is Ready.'
                      type: object
                      properties:
                        matchLabels:
                          description: Labels that the Node has, with these values.
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                              message: every key must be a qualified name, such as example.com/team
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                        matchExpressions:
                          description: Requirements on the Node's labels, all of which hold.
                          maxItems: 64
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                description: The label's key.
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                description: How the label relates to the values.
                              values:
                                description: Required for In and NotIn; not allowed otherwise.
                                maxItems: 1024
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            required:
                              - key
                              - operator
                            description: One requirement on a label.
                            x-kubernetes-validations:
                              - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                message: In and NotIn need values; Exists and DoesNotExist take none
                        names:
                          description: Globs, one of which matches the Node's name.
                          minItems: 1
                          maxItems: 5000
                          type: array
                          items:
                            type: string
                            maxLength: 253
                            pattern: ^[-a-z0-9.*?]+$
                        roles:
                          description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                          minItems: 1
                          maxItems: 64
                          type: array
                          items:
                            type: string
                            maxLength: 63
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        conditions:
                          description: Conditions that the Node has. One that is absent is false.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              type:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                description: The condition's type, such as Ready or KernelDeadlock.
                              status:
                                description: 'Its status. Default: True.'
                                type: string
                                enum:
                                  - 'True'
                                  - 'False'
                                  - Unknown
                              reason:
                                description: 'A glob that its reason matches. Default: any.'
                                type: string
                                maxLength: 256
                                pattern: ^\S+$
                              message:
                                description: 'A glob that its whole message matches. Default: any.'
                                type: string
                                maxLength: 256
                              for:
                                description: How long it has had that status, at least.
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              heartbeatWithin:
                                description: Its lastHeartbeatTime is at most this old.
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                            required:
                              - type
                        taints:
                          description: Taints that the Node has.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                description: The taint's key.
                              value:
                                description: 'Its value. Default: any.'
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              effect:
                                description: 'Its effect. Default: any.'
                                type: string
                                enum:
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                            required:
                              - key
                        allocatable:
                          description: Resources of which the Node offers more than zero.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        capacity:
                          description: For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.
                          maxProperties: 256
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              min:
                                description: The least amount.
                                x-kubernetes-int-or-string: true
                                pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                              max:
                                description: The amount is below this.
                                x-kubernetes-int-or-string: true
                                pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                            description: A range of amounts.
                            minProperties: 1
                        annotations:
                          description: Annotations that the Node has.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                description: The annotation's key.
                                pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              value:
                                description: 'Its value. Default: any.'
                                type: string
                            required:
                              - key
                        daemonSets:
                          description: DaemonSets, as namespace/name, that each have a Ready pod on the Node.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: string
                            maxLength: 317
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        olderThan:
                          description: The Node's least age.
                          type: string
                          maxLength: 64
                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                        window:
                          description: A span of wall-clock time that is open now.
                          type: object
                          properties:
                            days:
                              description: 'The days on which the window opens. Default: every day.'
                              minItems: 1
                              maxItems: 7
                              type: array
                              items:
                                type: string
                                enum:
                                  - Mon
                                  - Tue
                                  - Wed
                                  - Thu
                                  - Fri
                                  - Sat
                                  - Sun
                            start:
                              description: 'When it opens, as HH:MM. Default: 00:00.'
                              type: string
                              maxLength: 64
                              pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                            end:
                              description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                              type: string
                              maxLength: 64
                              pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                            timeZone:
                              description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                              type: string
                              maxLength: 64
                              pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                        anyOf:
                          minItems: 1
                          maxItems: 16
                          type: array
                          items:
                            type: object
                            properties:
                              matchLabels:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              matchExpressions:
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                    values:
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  required:
                                    - key
                                    - operator
                              names:
                                minItems: 1
                                maxItems: 5000
                                type: array
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[-a-z0-9.*?]+$
                              roles:
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              conditions:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    status:
                                      type: string
                                      enum:
                                        - 'True'
                                        - 'False'
                                        - Unknown
                                    reason:
                                      type: string
                                      maxLength: 256
                                      pattern: ^\S+$
                                    message:
                                      type: string
                                      maxLength: 256
                                    for:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    heartbeatWithin:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  required:
                                    - type
                              taints:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    effect:
                                      type: string
                                      enum:
                                        - NoSchedule
                                        - PreferNoSchedule
                                        - NoExecute
                                  required:
                                    - key
                              allocatable:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              capacity:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: object
                                  properties:
                                    min:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    max:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                  minProperties: 1
                              annotations:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                  required:
                                    - key
                              daemonSets:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              olderThan:
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              window:
                                type: object
                                properties:
                                  days:
                                    minItems: 1
                                    maxItems: 7
                                    type: array
                                    items:
                                      type: string
                                      enum:
                                        - Mon
                                        - Tue
                                        - Wed
                                        - Thu
                                        - Fri
                                        - Sat
                                        - Sun
                                  start:
                                    type: string
                                    maxLength: 64
                                    pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                  end:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                  timeZone:
                                    type: string
                                    maxLength: 64
                                    pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                              not:
                                minProperties: 1
                                type: object
                                properties:
                                  matchLabels:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  matchExpressions:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                        values:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      required:
                                        - key
                                        - operator
                                  names:
                                    minItems: 1
                                    maxItems: 5000
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 253
                                      pattern: ^[-a-z0-9.*?]+$
                                  roles:
                                    minItems: 1
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  conditions:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        type:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        status:
                                          type: string
                                          enum:
                                            - 'True'
                                            - 'False'
                                            - Unknown
                                        reason:
                                          type: string
                                          maxLength: 256
                                          pattern: ^\S+$
                                        message:
                                          type: string
                                          maxLength: 256
                                        for:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                        heartbeatWithin:
                                          type: string
                                          maxLength: 64
                                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                      required:
                                        - type
                                  taints:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        value:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        effect:
                                          type: string
                                          enum:
                                            - NoSchedule
                                            - PreferNoSchedule
                                            - NoExecute
                                      required:
                                        - key
                                  allocatable:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  capacity:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: object
                                      properties:
                                        min:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                        max:
                                          x-kubernetes-int-or-string: true
                                          pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                      minProperties: 1
                                  annotations:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                          maxLength: 317
                                          pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                        value:
                                          type: string
                                      required:
                                        - key
                                  daemonSets:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 317
                                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                  olderThan:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  window:
                                    type: object
                                    properties:
                                      days:
                                        minItems: 1
                                        maxItems: 7
                                        type: array
                                        items:
                                          type: string
                                          enum:
                                            - Mon
                                            - Tue
                                            - Wed
                                            - Thu
                                            - Fri
                                            - Sat
                                            - Sun
                                      start:
                                        type: string
                                        maxLength: 64
                                        pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                      end:
                                        type: string
                                        maxLength: 64
                                        pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                      timeZone:
                                        type: string
                                        maxLength: 64
                                        pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                            minProperties: 1
                          description: Sets of clauses, one of which holds. Each may have a not.
                        not:
                          minProperties: 1
                          type: object
                          properties:
                            matchLabels:
                              maxProperties: 256
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            matchExpressions:
                              maxItems: 64
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  operator:
                                    type: string
                                    enum:
                                      - In
                                      - NotIn
                                      - Exists
                                      - DoesNotExist
                                  values:
                                    maxItems: 1024
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                required:
                                  - key
                                  - operator
                            names:
                              minItems: 1
                              maxItems: 5000
                              type: array
                              items:
                                type: string
                                maxLength: 253
                                pattern: ^[-a-z0-9.*?]+$
                            roles:
                              minItems: 1
                              maxItems: 64
                              type: array
                              items:
                                type: string
                                maxLength: 63
                                pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            conditions:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  status:
                                    type: string
                                    enum:
                                      - 'True'
                                      - 'False'
                                      - Unknown
                                  reason:
                                    type: string
                                    maxLength: 256
                                    pattern: ^\S+$
                                  message:
                                    type: string
                                    maxLength: 256
                                  for:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  heartbeatWithin:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                required:
                                  - type
                            taints:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  value:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  effect:
                                    type: string
                                    enum:
                                      - NoSchedule
                                      - PreferNoSchedule
                                      - NoExecute
                                required:
                                  - key
                            allocatable:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            capacity:
                              maxProperties: 256
                              type: object
                              additionalProperties:
                                type: object
                                properties:
                                  min:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                  max:
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                minProperties: 1
                            annotations:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  value:
                                    type: string
                                required:
                                  - key
                            daemonSets:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: string
                                maxLength: 317
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            olderThan:
                              type: string
                              maxLength: 64
                              pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                            window:
                              type: object
                              properties:
                                days:
                                  minItems: 1
                                  maxItems: 7
                                  type: array
                                  items:
                                    type: string
                                    enum:
                                      - Mon
                                      - Tue
                                      - Wed
                                      - Thu
                                      - Fri
                                      - Sat
                                      - Sun
                                start:
                                  type: string
                                  maxLength: 64
                                  pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                end:
                                  type: string
                                  maxLength: 64
                                  pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                timeZone:
                                  type: string
                                  maxLength: 64
                                  pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                          description: Clauses that do not all hold. What is unknown stays unknown.
                    startWhen:
                      description: 'A Node is given its turn only while this holds. Default: at any time.'
                      type: object
                      properties:
                        matchLabels:
                          description: Labels that the Node has, with these values.
                          maxProperties: 256
                          x-kubernetes-validations:
                            - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                              message: every key must be a qualified name, such as example.com/team
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                        matchExpressions:
                          description: Requirements on the Node's labels, all of which hold.
                          maxItems: 64
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                description: The label's key.
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                description: How the label relates to the values.
                              values:
                                description: Required for In and NotIn; not allowed otherwise.
                                maxItems: 1024
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            required:
                              - key
                              - operator
                            description: One requirement on a label.
                            x-kubernetes-validations:
                              - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                message: In and NotIn need values; Exists and DoesNotExist take none
                        names:
                          description: Globs, one of which matches the Node's name.
                          minItems: 1
                          maxItems: 5000
                          type: array
                          items:
                            type: string
                            maxLength: 253
                            pattern: ^[-a-z0-9.*?]+$
                        roles:
                          description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                          minItems: 1
                          maxItems: 64
                          type: array
                          items:
                            type: string
                            maxLength: 63
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        conditions:
                          description: Conditions that the Node has. One that is absent is false.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              type:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                description: The condition's type, such as Ready or KernelDeadlock.
                              status:
                                description: 'Its status. Default: True.'
                                type: string
                                enum:
                                  - 'True'
                                  - 'False'
                                  - Unknown
                              reason:
                                description: 'A glob that its reason matches. Default: any.'
                                type: string
                                maxLength: 256
                                pattern: ^\S+$
                              message:
                                description: 'A glob that its whole message matches. Default: any.'
                                type: string
                                maxLength: 256
                              for:
                                description: How long it has had that status, at least.
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              heartbeatWithin:
                                description: Its lastHeartbeatTime is at most this old.
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                            required:
                              - type
                        taints:
                          description: Taints that the Node has.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                description: The taint's key.
                              value:
                                description: 'Its value. Default: any.'
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              effect:
                                description: 'Its effect. Default: any.'
                                type: string
                                enum:
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                            required:
                              - key
                        allocatable:
                          description: Resources of which the Node offers more than zero.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        capacity:
                          description: For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.
                          maxProperties: 256
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              min:
                                description: The least amount.
                                x-kubernetes-int-or-string: true
                                pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                              max:
                                description: The amount is below this.
                                x-kubernetes-int-or-string: true
                                pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                            description: A range of amounts.
                            minProperties: 1
                        annotations:
                          description: Annotations that the Node has.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                description: The annotation's key.
                                pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              value:
                                description: 'Its value. Default: any.'
                                type: string
                            required:
                              - key
                        daemonSets:
                          description: DaemonSets, as namespace/name, that each have a Ready pod on the Node.
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: string
                            maxLength: 317
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        olderThan:
                          description: The Node's least age.
                          type: string
                          maxLength: 64
                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                        window:
                          description: A span of wall-clock time that is open now.
                          type: object
                          properties:
                            days:
                              description: 'The days on which the window opens. Default: every day.'
                              minItems: 1
                              maxItems: 7
                              type: array
                              items:
                                type: string
                                enum:
                                  - Mon
                                  - Tue
                                  - Wed
                                  - Thu
                                  - Fri
                                  - Sat
                                  - Sun
                            start:
                              description: 'When it opens, as HH:MM. Default: 00:00.'
                              type: string
                              maxLength: 64
                              pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                            end:
                              description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                              type: string
                              maxLength: 64
                              pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                            timeZone:
                              description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                              type: string
                              maxLength: 64
                              pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                        objects:
                          description: Objects that each have a value or a condition. One that is absent or may not be read is unknown.
                          minItems: 1
                          maxItems: 16
                          type: array
                          items:
                            description: One object, and what it has to show.
                            x-kubernetes-validations:
                              - rule: self.apiVersion != 'v1' || self.kind != 'Secret'
                                message: Drover reads no Secret, since a status would tell its value; publish the state in another object
                              - rule: has(self.fieldPath) == has(self.value) && has(self.fieldPath) != has(self.condition)
                                message: write either fieldPath and value, or condition
                            type: object
                            properties:
                              apiVersion:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9][-a-z0-9.]*[/])?v[0-9][a-z0-9]*$
                                description: Such as v1 or apps/v1.
                              kind:
                                type: string
                                maxLength: 63
                                pattern: ^[A-Z][A-Za-z0-9]*$
                                description: Such as Deployment.
                              namespace:
                                description: Required if the kind is namespaced.
                                type: string
                                maxLength: 63
                                pattern: ^[a-z0-9][-a-z0-9]*$
                              name:
                                type: string
                                maxLength: 253
                                pattern: ^[A-Za-z0-9][-A-Za-z0-9_.:]*$
                                description: The object's name.
                              fieldPath:
                                description: A field, such as status.phase or metadata.labels['example.com/state'].
                                type: string
                                maxLength: 512
                                pattern: ^[.]?[-A-Za-z0-9_]+([.][-A-Za-z0-9_]+|\[[0-9]+\]|\['[^']+'\])*$
                              value:
                                description: What that field holds. A number or a boolean is compared as text.
                                type: string
                              condition:
                                description: The type of a condition that is True.
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            required:
                              - apiVersion
                              - kind
                              - name
                        podsReady:
                          description: Each entry matches at least one unfinished pod, and all that it matches are Ready.
                          minItems: 1
                          maxItems: 16
                          type: array
                          items:
                            type: object
                            properties:
                              namespaces:
                                description: 'Globs, one of which matches the pod''s namespace. Default: any.'
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[-a-z0-9*?]+$
                              matchLabels:
                                description: Labels that the pod has, with these values.
                                maxProperties: 256
                                x-kubernetes-validations:
                                  - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                    message: every key must be a qualified name, such as example.com/team
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              matchExpressions:
                                description: Requirements on the pod's labels, all of which hold.
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      description: The label's key.
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      description: How the label relates to the values.
                                    values:
                                      description: Required for In and NotIn; not allowed otherwise.
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  required:
                                    - key
                                    - operator
                                  description: One requirement on a label.
                                  x-kubernetes-validations:
                                    - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                      message: In and NotIn need values; Exists and DoesNotExist take none
                        noPendingPods:
                          description: No unschedulable pod that this matches would fit a member. {} matches all.
                          type: object
                          properties:
                            namespaces:
                              description: 'Globs, one of which matches the pod''s namespace. Default: any.'
                              minItems: 1
                              maxItems: 64
                              type: array
                              items:
                                type: string
                                maxLength: 63
                                pattern: ^[-a-z0-9*?]+$
                            matchLabels:
                              description: Labels that the pod has, with these values.
                              maxProperties: 256
                              x-kubernetes-validations:
                                - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                  message: every key must be a qualified name, such as example.com/team
                              type: object
                              additionalProperties:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            matchExpressions:
                              description: Requirements on the pod's labels, all of which hold.
                              maxItems: 64
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                    maxLength: 317
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    description: The label's key.
                                  operator:
                                    type: string
                                    enum:
                                      - In
                                      - NotIn
                                      - Exists
                                      - DoesNotExist
                                    description: How the label relates to the values.
                                  values:
                                    description: Required for In and NotIn; not allowed otherwise.
                                    maxItems: 1024
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                required:
                                  - key
                                  - operator
                                description: One requirement on a label.
                                x-kubernetes-validations:
                                  - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                    message: In and NotIn need values; Exists and DoesNotExist take none
                        anyOf:
                          minItems: 1
                          maxItems: 16
                          type: array
                          items:
                            type: object
                            properties:
                              matchLabels:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: string
                              matchExpressions:
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                    values:
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                  required:
                                    - key
                                    - operator
                              names:
                                minItems: 1
                                maxItems: 5000
                                type: array
                                items:
                                  type: string
                              roles:
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                              conditions:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                    status:
                                      type: string
                                      enum:
                                        - 'True'
                                        - 'False'
                                        - Unknown
                                    reason:
                                      type: string
                                    message:
                                      type: string
                                    for:
                                      type: string
                                    heartbeatWithin:
                                      type: string
                                  required:
                                    - type
                              taints:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    value:
                                      type: string
                                    effect:
                                      type: string
                                      enum:
                                        - NoSchedule
                                        - PreferNoSchedule
                                        - NoExecute
                                  required:
                                    - key
                              allocatable:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                              capacity:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: object
                                  properties:
                                    min:
                                      x-kubernetes-int-or-string: true
                                    max:
                                      x-kubernetes-int-or-string: true
                                  minProperties: 1
                              annotations:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                    value:
                                      type: string
                                  required:
                                    - key
                              daemonSets:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                              olderThan:
                                type: string
                              window:
                                type: object
                                properties:
                                  days:
                                    minItems: 1
                                    maxItems: 7
                                    type: array
                                    items:
                                      type: string
                                      enum:
                                        - Mon
                                        - Tue
                                        - Wed
                                        - Thu
                                        - Fri
                                        - Sat
                                        - Sun
                                  start:
                                    type: string
                                  end:
                                    type: string
                                  timeZone:
                                    type: string
                              objects:
                                minItems: 1
                                maxItems: 16
                                type: array
                                items:
                                  type: object
                                  properties:
                                    apiVersion:
                                      type: string
                                    kind:
                                      type: string
                                    namespace:
                                      type: string
                                    name:
                                      type: string
                                    fieldPath:
                                      type: string
                                    value:
                                      type: string
                                    condition:
                                      type: string
                                  required:
                                    - apiVersion
                                    - kind
                                    - name
                              podsReady:
                                minItems: 1
                                maxItems: 16
                                type: array
                                items:
                                  type: object
                                  properties:
                                    namespaces:
                                      minItems: 1
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: string
                                    matchLabels:
                                      maxProperties: 256
                                      type: object
                                      additionalProperties:
                                        type: string
                                    matchExpressions:
                                      maxItems: 64
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                            enum:
                                              - In
                                              - NotIn
                                              - Exists
                                              - DoesNotExist
                                          values:
                                            maxItems: 1024
                                            type: array
                                            items:
                                              type: string
                                        required:
                                          - key
                                          - operator
                              noPendingPods:
                                type: object
                                properties:
                                  namespaces:
                                    minItems: 1
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                  matchLabels:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: string
                                  matchExpressions:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                        values:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                      required:
                                        - key
                                        - operator
                              not:
                                minProperties: 1
                                type: object
                                properties:
                                  matchLabels:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: string
                                  matchExpressions:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                        values:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                      required:
                                        - key
                                        - operator
                                  names:
                                    minItems: 1
                                    maxItems: 5000
                                    type: array
                                    items:
                                      type: string
                                  roles:
                                    minItems: 1
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                  conditions:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        type:
                                          type: string
                                        status:
                                          type: string
                                          enum:
                                            - 'True'
                                            - 'False'
                                            - Unknown
                                        reason:
                                          type: string
                                        message:
                                          type: string
                                        for:
                                          type: string
                                        heartbeatWithin:
                                          type: string
                                      required:
                                        - type
                                  taints:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        value:
                                          type: string
                                        effect:
                                          type: string
                                          enum:
                                            - NoSchedule
                                            - PreferNoSchedule
                                            - NoExecute
                                      required:
                                        - key
                                  allocatable:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: string
                                  capacity:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: object
                                      properties:
                                        min:
                                          x-kubernetes-int-or-string: true
                                        max:
                                          x-kubernetes-int-or-string: true
                                      minProperties: 1
                                  annotations:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        value:
                                          type: string
                                      required:
                                        - key
                                  daemonSets:
                                    minItems: 1
                                    maxItems: 32
                                    type: array
                                    items:
                                      type: string
                                  olderThan:
                                    type: string
                                  window:
                                    type: object
                                    properties:
                                      days:
                                        minItems: 1
                                        maxItems: 7
                                        type: array
                                        items:
                                          type: string
                                          enum:
                                            - Mon
                                            - Tue
                                            - Wed
                                            - Thu
                                            - Fri
                                            - Sat
                                            - Sun
                                      start:
                                        type: string
                                      end:
                                        type: string
                                      timeZone:
                                        type: string
                                  objects:
                                    minItems: 1
                                    maxItems: 16
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        apiVersion:
                                          type: string
                                        kind:
                                          type: string
                                        namespace:
                                          type: string
                                        name:
                                          type: string
                                        fieldPath:
                                          type: string
                                        value:
                                          type: string
                                        condition:
                                          type: string
                                      required:
                                        - apiVersion
                                        - kind
                                        - name
                                  podsReady:
                                    minItems: 1
                                    maxItems: 16
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        namespaces:
                                          minItems: 1
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: string
                                        matchLabels:
                                          maxProperties: 256
                                          type: object
                                          additionalProperties:
                                            type: string
                                        matchExpressions:
                                          maxItems: 64
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                                enum:
                                                  - In
                                                  - NotIn
                                                  - Exists
                                                  - DoesNotExist
                                              values:
                                                maxItems: 1024
                                                type: array
                                                items:
                                                  type: string
                                            required:
                                              - key
                                              - operator
                                  noPendingPods:
                                    type: object
                                    properties:
                                      namespaces:
                                        minItems: 1
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: string
                                      matchLabels:
                                        maxProperties: 256
                                        type: object
                                        additionalProperties:
                                          type: string
                                      matchExpressions:
                                        maxItems: 64
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                            values:
                                              maxItems: 1024
                                              type: array
                                              items:
                                                type: string
                                          required:
                                            - key
                                            - operator
                            minProperties: 1
                          description: Sets of clauses, one of which holds. Each may have a not.
                        not:
                          minProperties: 1
                          type: object
                          properties:
                            matchLabels:
                              maxProperties: 256
                              type: object
                              additionalProperties:
                                type: string
                            matchExpressions:
                              maxItems: 64
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                    enum:
                                      - In
                                      - NotIn
                                      - Exists
                                      - DoesNotExist
                                  values:
                                    maxItems: 1024
                                    type: array
                                    items:
                                      type: string
                                required:
                                  - key
                                  - operator
                            names:
                              minItems: 1
                              maxItems: 5000
                              type: array
                              items:
                                type: string
                            roles:
                              minItems: 1
                              maxItems: 64
                              type: array
                              items:
                                type: string
                            conditions:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                  status:
                                    type: string
                                    enum:
                                      - 'True'
                                      - 'False'
                                      - Unknown
                                  reason:
                                    type: string
                                  message:
                                    type: string
                                  for:
                                    type: string
                                  heartbeatWithin:
                                    type: string
                                required:
                                  - type
                            taints:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                  value:
                                    type: string
                                  effect:
                                    type: string
                                    enum:
                                      - NoSchedule
                                      - PreferNoSchedule
                                      - NoExecute
                                required:
                                  - key
                            allocatable:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: string
                            capacity:
                              maxProperties: 256
                              type: object
                              additionalProperties:
                                type: object
                                properties:
                                  min:
                                    x-kubernetes-int-or-string: true
                                  max:
                                    x-kubernetes-int-or-string: true
                                minProperties: 1
                            annotations:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                  value:
                                    type: string
                                required:
                                  - key
                            daemonSets:
                              minItems: 1
                              maxItems: 32
                              type: array
                              items:
                                type: string
                            olderThan:
                              type: string
                            window:
                              type: object
                              properties:
                                days:
                                  minItems: 1
                                  maxItems: 7
                                  type: array
                                  items:
                                    type: string
                                    enum:
                                      - Mon
                                      - Tue
                                      - Wed
                                      - Thu
                                      - Fri
                                      - Sat
                                      - Sun
                                start:
                                  type: string
                                end:
                                  type: string
                                timeZone:
                                  type: string
                            objects:
                              minItems: 1
                              maxItems: 16
                              type: array
                              items:
                                type: object
                                properties:
                                  apiVersion:
                                    type: string
                                  kind:
                                    type: string
                                  namespace:
                                    type: string
                                  name:
                                    type: string
                                  fieldPath:
                                    type: string
                                  value:
                                    type: string
                                  condition:
                                    type: string
                                required:
                                  - apiVersion
                                  - kind
                                  - name
                            podsReady:
                              minItems: 1
                              maxItems: 16
                              type: array
                              items:
                                type: object
                                properties:
                                  namespaces:
                                    minItems: 1
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                  matchLabels:
                                    maxProperties: 256
                                    type: object
                                    additionalProperties:
                                      type: string
                                  matchExpressions:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                        values:
                                          maxItems: 1024
                                          type: array
                                          items:
                                            type: string
                                      required:
                                        - key
                                        - operator
                            noPendingPods:
                              type: object
                              properties:
                                namespaces:
                                  minItems: 1
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: string
                                matchLabels:
                                  maxProperties: 256
                                  type: object
                                  additionalProperties:
                                    type: string
                                matchExpressions:
                                  maxItems: 64
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                        enum:
                                          - In
                                          - NotIn
                                          - Exists
                                          - DoesNotExist
                                      values:
                                        maxItems: 1024
                                        type: array
                                        items:
                                          type: string
                                    required:
                                      - key
                                      - operator
                          description: Clauses that do not all hold. What is unknown stays unknown.
                    topologyKey:
                      description: A label, such as the zone's. One value of it is finished before the next begins.
                      type: string
                      maxLength: 317
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                    allowStranding:
                      description: Pods that an edit may leave with no Node to run on. Any other such pod holds the edit.
                      maxItems: 32
                      type: array
                      items:
                        type: object
                        properties:
                          namespaces:
                            description: 'Globs, one of which matches the pod''s namespace. Default: any.'
                            minItems: 1
                            maxItems: 64
                            type: array
                            items:
                              type: string
                              maxLength: 63
                              pattern: ^[-a-z0-9*?]+$
                          matchLabels:
                            description: Labels that the pod has, with these values.
                            maxProperties: 256
                            x-kubernetes-validations:
                              - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                                message: every key must be a qualified name, such as example.com/team
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          matchExpressions:
                            description: Requirements on the pod's labels, all of which hold.
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                  description: The label's key.
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                  description: How the label relates to the values.
                                values:
                                  description: Required for In and NotIn; not allowed otherwise.
                                  maxItems: 1024
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              required:
                                - key
                                - operator
                              description: One requirement on a label.
                              x-kubernetes-validations:
                                - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                  message: In and NotIn need values; Exists and DoesNotExist take none
                    onFailure:
                      description: 'What happens once failed Nodes have stopped the rollout. Undo goes back to the last finished revision. Default: Stop.'
                      type: string
                      enum:
                        - Stop
                        - Undo
                deletionPolicy:
                  description: 'Withdraw: deleting the group takes back what it wrote, at the pace of its rollout. Default: Orphan, which leaves it.'
                  type: string
                  enum:
                    - Orphan
                    - Withdraw
                compatibility:
                  description: 'Deckhouse: also lift node.deckhouse.io/uninitialized, and adopt and keep Deckhouse''s last-applied annotation.'
                  type: string
                  enum:
                    - Deckhouse
                lastAppliedKeys:
                  description: 'With compatibility: keys that Deckhouse gives by itself, and that its last-applied annotation lists all the same. drover import sets it.'
                  maxItems: 3
                  type: array
                  items:
                    type: string
                    maxLength: 317
                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
              required:
                - nodes
            status:
              description: What the last sweep found.
              type: object
              default:
                observedGeneration: -1
              properties:
                members:
                  type: integer
                  description: Nodes that the group matches.
                inSync:
                  type: integer
                  description: Members that are as the group declares.
                cordoned:
                  type: integer
                  description: Members that are cordoned, by anyone.
                conditional:
                  type: integer
                  description: Members on which a conditional template applies.
                updated:
                  type: integer
                  description: Members that have every edit, and are no longer in flight.
                inFlight:
                  type: integer
                  description: Nodes that have taken an edit, and soak or are not healthy yet.
                failed:
                  type: integer
                  description: Nodes that have the revision which is rolling out and are not healthy, deleted ones included.
                acceptedRevision:
                  type: string
                  description: The last revision that a review has accepted. Nodes see no other.
                finishedRevision:
                  type: string
                  description: The last revision that reached every Node.
                heldWithdrawal:
                  type: string
                  description: A deleted group whose deletion is held. It has no status of its own.
                waiting:
                  type: integer
                  description: Nodes whose edit, conditional template or cordon waits for a turn, a window or the end of a pause.
                waitingNodes:
                  description: The first of the waiting Nodes, and why they wait.
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      reason:
                        type: string
                observedGeneration:
                  type: integer
                  description: The generation that this status describes.
                conditions:
                  description: 'Valid: Drover can use the group. Ready: its edits have reached every Node. Until then it is Reconciling, or Stalled.'
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - 'True'
                          - 'False'
                          - Unknown
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                      lastTransitionTime:
                        type: string
                        format: date-time
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Mode
          type: string
          jsonPath: .spec.mode
        - name: Priority
          type: integer
          jsonPath: .spec.priority
        - name: Members
          type: integer
          jsonPath: .status.members
        - name: In-sync
          type: integer
          jsonPath: .status.inSync
        - name: Cordoned
          type: integer
          jsonPath: .status.cordoned
        - name: Waiting
          type: integer
          jsonPath: .status.waiting
        - name: Valid
          type: string
          jsonPath: .status.conditions[?(@.type=="Valid")].status
        - name: Updated
          type: integer
          jsonPath: .status.updated
        - name: In-flight
          type: integer
          jsonPath: .status.inFlight
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodeclasses.drover.dev
  labels:
    app.kubernetes.io/name: drover
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: drover.dev
  scope: Cluster
  names:
    kind: NodeClass
    listKind: NodeClassList
    plural: nodeclasses
    singular: nodeclass
    categories:
      - drover
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A NodeClass describes the Node objects that NodeSets create.
          type: object
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: What the NodeClass declares.
              default: {}
              type: object
              properties:
                controller:
                  description: The outside controller that backs these Nodes with machines, if any.
                  type: string
                  maxLength: 317
                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                template:
                  description: What every Node of the class has, underneath what NodeGroups give it.
                  type: object
                  properties:
                    labels:
                      description: Labels to set.
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          message: every key must be a qualified name, such as example.com/team
                        - rule: self.all(key, !key.startsWith('drover.dev/') && !(key in ["kubernetes.io/hostname","kubernetes.io/os","kubernetes.io/arch","beta.kubernetes.io/os","beta.kubernetes.io/arch"]))
                          message: no key may start with drover.dev/ or be kubernetes.io/hostname, kubernetes.io/os, kubernetes.io/arch, beta.kubernetes.io/os, beta.kubernetes.io/arch
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 63
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                    annotations:
                      description: Annotations to set.
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: self.all(key, key.lowerAscii().matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          message: every key must be a qualified name, such as example.com/team
                        - rule: self.all(key, !key.startsWith('drover.dev/') && !(key in ["node-manager.deckhouse.io/last-applied-node-template","scheduler.alpha.kubernetes.io/preferAvoidPods","scheduler.alpha.kubernetes.io/taints"]))
                          message: no key may start with drover.dev/ or be node-manager.deckhouse.io/last-applied-node-template, scheduler.alpha.kubernetes.io/preferAvoidPods, scheduler.alpha.kubernetes.io/taints
                      type: object
                      additionalProperties:
                        type: string
                    taints:
                      description: Taints to set. Other taints on the Node stay.
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - key
                        - effect
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            description: The taint's key. With the effect, it identifies the taint.
                            x-kubernetes-validations:
                              - rule: self != 'startup-taint.cluster-autoscaler.kubernetes.io/drover' && !self.startsWith('drover.dev/') && !self.startsWith('node.kubernetes.io/') && !self.startsWith('node.cloudprovider.kubernetes.io/')
                                message: the taint is managed by Kubernetes or by Drover itself; use a key under your own domain
                          value:
                            description: The taint's value.
                            type: string
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          effect:
                            type: string
                            enum:
                              - NoSchedule
                              - PreferNoSchedule
                              - NoExecute
                            description: What the taint does to pods that do not tolerate it.
                        required:
                          - key
                          - effect
                config:
                  description: Free-form settings for the controller.
                  x-kubernetes-preserve-unknown-fields: true
                  type: object
                virtual:
                  description: Makes Nodes that stand for no machine, and that Drover's heartbeat keeps Ready.
                  type: object
                  properties:
                    provider:
                      type: string
                      maxLength: 63
                      pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                      description: The value of the label and the taints virtual-kubelet.io/provider.
                    capacity:
                      description: Capacity and allocatable, over the defaults of 100000 cpu, 100000Gi memory and 100000 pods.
                      type: object
                      additionalProperties:
                        description: A quantity.
                        x-kubernetes-int-or-string: true
                        pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                  required:
                    - provider
      additionalPrinterColumns:
        - name: Controller
          type: string
          jsonPath: .spec.controller
        - name: Provider
          type: string
          jsonPath: .spec.virtual.provider
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodesets.drover.dev
  labels:
    app.kubernetes.io/name: drover
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: drover.dev
  scope: Cluster
  names:
    kind: NodeSet
    listKind: NodeSetList
    plural: nodesets
    singular: nodeset
    categories:
      - drover
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A NodeSet keeps a number of Node objects of one NodeClass. Deleting it deletes them.
          type: object
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
              properties:
                name:
                  type: string
                  maxLength: 56
            spec:
              description: What the NodeSet declares.
              type: object
              properties:
                nodeClass:
                  type: string
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                  description: The NodeClass of the Nodes.
                replicas:
                  default: 1
                  type: integer
                  minimum: 0
                  maximum: 5000
                  description: How many Nodes, at most 5000.
                config:
                  description: 'Merged over the class''s config: maps recursively, all else replaced.'
                  x-kubernetes-preserve-unknown-fields: true
                  type: object
              required:
                - nodeClass
            status:
              description: What the last sweep found.
              type: object
              default:
                observedGeneration: -1
              properties:
                replicas:
                  type: integer
                  description: Nodes that the set has.
                readyReplicas:
                  type: integer
                  description: Those of them that are Ready.
                selector:
                  type: string
                  description: Selects the set's Nodes by label.
                observedGeneration:
                  type: integer
                  description: The generation that this status describes.
                conditions:
                  description: 'Valid: the set and its class can be used. Scaled: it has its replicas. Ready: they are all Ready.'
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - 'True'
                          - 'False'
                          - Unknown
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                      lastTransitionTime:
                        type: string
                        format: date-time
      subresources:
        status: {}
        scale:
          specReplicasPath: .spec.replicas
          statusReplicasPath: .status.replicas
          labelSelectorPath: .status.selector
      additionalPrinterColumns:
        - name: Class
          type: string
          jsonPath: .spec.nodeClass
        - name: Desired
          type: integer
          jsonPath: .spec.replicas
        - name: Current
          type: integer
          jsonPath: .status.replicas
        - name: Ready
          type: integer
          jsonPath: .status.readyReplicas
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodemaintenances.drover.dev
  labels:
    app.kubernetes.io/name: drover
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: drover.dev
  scope: Cluster
  names:
    kind: NodeMaintenance
    listKind: NodeMaintenanceList
    plural: nodemaintenances
    singular: nodemaintenance
    categories:
      - drover
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A NodeMaintenance takes some Nodes out of service once, within their groups' budgets, and returns each when it is done. Deleting it ends its cordons.
          type: object
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              description: What the request asks for.
              type: object
              properties:
                nodes:
                  type: object
                  properties:
                    matchLabels:
                      description: Labels that the Node has, with these values.
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          message: every key must be a qualified name, such as example.com/team
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 63
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                    matchExpressions:
                      description: Requirements on the Node's labels, all of which hold.
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            description: The label's key.
                          operator:
                            type: string
                            enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                            description: How the label relates to the values.
                          values:
                            description: Required for In and NotIn; not allowed otherwise.
                            maxItems: 1024
                            type: array
                            items:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                        required:
                          - key
                          - operator
                        description: One requirement on a label.
                        x-kubernetes-validations:
                          - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                            message: In and NotIn need values; Exists and DoesNotExist take none
                    names:
                      description: Globs, one of which matches the Node's name.
                      minItems: 1
                      maxItems: 5000
                      type: array
                      items:
                        type: string
                        maxLength: 253
                        pattern: ^[-a-z0-9.*?]+$
                    roles:
                      description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                      minItems: 1
                      maxItems: 64
                      type: array
                      items:
                        type: string
                        maxLength: 63
                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                  description: The request takes the Nodes that match when it begins. An edit after that is refused.
                reason:
                  description: Why, for the Nodes' Events and for drover explain.
                  type: string
                  maxLength: 256
                notBefore:
                  description: 'When the request begins, whatever the groups'' windows say. Default: at once, within those windows.'
                  format: date-time
                  type: string
                  maxLength: 40
                  pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+)?(Z|[-+][0-9]{2}:[0-9]{2})$
                notAfter:
                  description: 'No Node starts after this. Default: no limit.'
                  format: date-time
                  type: string
                  maxLength: 40
                  pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+)?(Z|[-+][0-9]{2}:[0-9]{2})$
                maxNodes:
                  description: 'How many of its Nodes may be out at once: a number, or a percentage, rounded up. Their groups'' budgets hold too. Default: 1.'
                  x-kubernetes-int-or-string: true
                  pattern: ^(100|[1-9]?[0-9])%$
                  minimum: 0
                drain:
                  description: 'Evict each Node''s pods. Default: true.'
                  type: boolean
                allowStranding:
                  description: 'Drain a workload''s last home without waiting for another. Default: false.'
                  type: boolean
                whileDrained:
                  description: Labels and annotations that a Node has from its drain until it is done.
                  type: object
                  properties:
                    labels:
                      description: Labels to set.
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          message: every key must be a qualified name, such as example.com/team
                        - rule: self.all(key, !key.startsWith('drover.dev/') && !(key in ["kubernetes.io/hostname","kubernetes.io/os","kubernetes.io/arch","beta.kubernetes.io/os","beta.kubernetes.io/arch"]))
                          message: no key may start with drover.dev/ or be kubernetes.io/hostname, kubernetes.io/os, kubernetes.io/arch, beta.kubernetes.io/os, beta.kubernetes.io/arch
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 63
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                    annotations:
                      description: Annotations to set.
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: self.all(key, key.lowerAscii().matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          message: every key must be a qualified name, such as example.com/team
                        - rule: self.all(key, !key.startsWith('drover.dev/') && !(key in ["node-manager.deckhouse.io/last-applied-node-template","scheduler.alpha.kubernetes.io/preferAvoidPods","scheduler.alpha.kubernetes.io/taints"]))
                          message: no key may start with drover.dev/ or be node-manager.deckhouse.io/last-applied-node-template, scheduler.alpha.kubernetes.io/preferAvoidPods, scheduler.alpha.kubernetes.io/taints
                      type: object
                      additionalProperties:
                        type: string
                doneWhen:
                  description: 'A drained Node is done once this holds. Default: only when it is listed in done.'
                  type: object
                  properties:
                    matchLabels:
                      description: Labels that the Node has, with these values.
                      maxProperties: 256
                      x-kubernetes-validations:
                        - rule: self.all(key, key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                          message: every key must be a qualified name, such as example.com/team
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 63
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                    matchExpressions:
                      description: Requirements on the Node's labels, all of which hold.
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            description: The label's key.
                          operator:
                            type: string
                            enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                            description: How the label relates to the values.
                          values:
                            description: Required for In and NotIn; not allowed otherwise.
                            maxItems: 1024
                            type: array
                            items:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                        required:
                          - key
                          - operator
                        description: One requirement on a label.
                        x-kubernetes-validations:
                          - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                            message: In and NotIn need values; Exists and DoesNotExist take none
                    names:
                      description: Globs, one of which matches the Node's name.
                      minItems: 1
                      maxItems: 5000
                      type: array
                      items:
                        type: string
                        maxLength: 253
                        pattern: ^[-a-z0-9.*?]+$
                    roles:
                      description: Roles, one of which the Node has, by node-role.kubernetes.io/<role> or kubernetes.io/role.
                      minItems: 1
                      maxItems: 64
                      type: array
                      items:
                        type: string
                        maxLength: 63
                        pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                    conditions:
                      description: Conditions that the Node has. One that is absent is false.
                      minItems: 1
                      maxItems: 32
                      type: array
                      items:
                        type: object
                        properties:
                          type:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            description: The condition's type, such as Ready or KernelDeadlock.
                          status:
                            description: 'Its status. Default: True.'
                            type: string
                            enum:
                              - 'True'
                              - 'False'
                              - Unknown
                          reason:
                            description: 'A glob that its reason matches. Default: any.'
                            type: string
                            maxLength: 256
                            pattern: ^\S+$
                          message:
                            description: 'A glob that its whole message matches. Default: any.'
                            type: string
                            maxLength: 256
                          for:
                            description: How long it has had that status, at least.
                            type: string
                            maxLength: 64
                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                          heartbeatWithin:
                            description: Its lastHeartbeatTime is at most this old.
                            type: string
                            maxLength: 64
                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                        required:
                          - type
                    taints:
                      description: Taints that the Node has.
                      minItems: 1
                      maxItems: 32
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                            description: The taint's key.
                          value:
                            description: 'Its value. Default: any.'
                            type: string
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          effect:
                            description: 'Its effect. Default: any.'
                            type: string
                            enum:
                              - NoSchedule
                              - PreferNoSchedule
                              - NoExecute
                        required:
                          - key
                    allocatable:
                      description: Resources of which the Node offers more than zero.
                      minItems: 1
                      maxItems: 32
                      type: array
                      items:
                        type: string
                        maxLength: 317
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                    capacity:
                      description: For each resource, the range that the Node's capacity lies in. A resource that it lacks counts as 0.
                      maxProperties: 256
                      type: object
                      additionalProperties:
                        type: object
                        properties:
                          min:
                            description: The least amount.
                            x-kubernetes-int-or-string: true
                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                          max:
                            description: The amount is below this.
                            x-kubernetes-int-or-string: true
                            pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                        description: A range of amounts.
                        minProperties: 1
                    annotations:
                      description: Annotations that the Node has.
                      minItems: 1
                      maxItems: 32
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            maxLength: 317
                            description: The annotation's key.
                            pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          value:
                            description: 'Its value. Default: any.'
                            type: string
                        required:
                          - key
                    daemonSets:
                      description: DaemonSets, as namespace/name, that each have a Ready pod on the Node.
                      minItems: 1
                      maxItems: 32
                      type: array
                      items:
                        type: string
                        maxLength: 317
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    olderThan:
                      description: The Node's least age.
                      type: string
                      maxLength: 64
                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                    window:
                      description: A span of wall-clock time that is open now.
                      type: object
                      properties:
                        days:
                          description: 'The days on which the window opens. Default: every day.'
                          minItems: 1
                          maxItems: 7
                          type: array
                          items:
                            type: string
                            enum:
                              - Mon
                              - Tue
                              - Wed
                              - Thu
                              - Fri
                              - Sat
                              - Sun
                        start:
                          description: 'When it opens, as HH:MM. Default: 00:00.'
                          type: string
                          maxLength: 64
                          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                        end:
                          description: 'When it closes, as HH:MM; on the next day unless it is after start. Default: 24:00.'
                          type: string
                          maxLength: 64
                          pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                        timeZone:
                          description: 'The IANA time zone whose wall clock counts. Default: UTC.'
                          type: string
                          maxLength: 64
                          pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                    rebooted:
                      description: Whether the Node's bootID has changed since it was drained.
                      type: boolean
                    anyOf:
                      minItems: 1
                      maxItems: 16
                      type: array
                      items:
                        type: object
                        properties:
                          matchLabels:
                            maxProperties: 256
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 63
                              pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                          matchExpressions:
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                values:
                                  maxItems: 1024
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                                    pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              required:
                                - key
                                - operator
                          names:
                            minItems: 1
                            maxItems: 5000
                            type: array
                            items:
                              type: string
                              maxLength: 253
                              pattern: ^[-a-z0-9.*?]+$
                          roles:
                            minItems: 1
                            maxItems: 64
                            type: array
                            items:
                              type: string
                              maxLength: 63
                              pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          conditions:
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                type:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                status:
                                  type: string
                                  enum:
                                    - 'True'
                                    - 'False'
                                    - Unknown
                                reason:
                                  type: string
                                  maxLength: 256
                                  pattern: ^\S+$
                                message:
                                  type: string
                                  maxLength: 256
                                for:
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                heartbeatWithin:
                                  type: string
                                  maxLength: 64
                                  pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              required:
                                - type
                          taints:
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                value:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                effect:
                                  type: string
                                  enum:
                                    - NoSchedule
                                    - PreferNoSchedule
                                    - NoExecute
                              required:
                                - key
                          allocatable:
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                          capacity:
                            maxProperties: 256
                            type: object
                            additionalProperties:
                              type: object
                              properties:
                                min:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                max:
                                  x-kubernetes-int-or-string: true
                                  pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                              minProperties: 1
                          annotations:
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                value:
                                  type: string
                              required:
                                - key
                          daemonSets:
                            minItems: 1
                            maxItems: 32
                            type: array
                            items:
                              type: string
                              maxLength: 317
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          olderThan:
                            type: string
                            maxLength: 64
                            pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                          window:
                            type: object
                            properties:
                              days:
                                minItems: 1
                                maxItems: 7
                                type: array
                                items:
                                  type: string
                                  enum:
                                    - Mon
                                    - Tue
                                    - Wed
                                    - Thu
                                    - Fri
                                    - Sat
                                    - Sun
                              start:
                                type: string
                                maxLength: 64
                                pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                              end:
                                type: string
                                maxLength: 64
                                pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                              timeZone:
                                type: string
                                maxLength: 64
                                pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                          rebooted:
                            type: boolean
                          not:
                            minProperties: 1
                            type: object
                            properties:
                              matchLabels:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              matchExpressions:
                                maxItems: 64
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                    values:
                                      maxItems: 1024
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  required:
                                    - key
                                    - operator
                              names:
                                minItems: 1
                                maxItems: 5000
                                type: array
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[-a-z0-9.*?]+$
                              roles:
                                minItems: 1
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              conditions:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    status:
                                      type: string
                                      enum:
                                        - 'True'
                                        - 'False'
                                        - Unknown
                                    reason:
                                      type: string
                                      maxLength: 256
                                      pattern: ^\S+$
                                    message:
                                      type: string
                                      maxLength: 256
                                    for:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                    heartbeatWithin:
                                      type: string
                                      maxLength: 64
                                      pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                                  required:
                                    - type
                              taints:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                    effect:
                                      type: string
                                      enum:
                                        - NoSchedule
                                        - PreferNoSchedule
                                        - NoExecute
                                  required:
                                    - key
                              allocatable:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              capacity:
                                maxProperties: 256
                                type: object
                                additionalProperties:
                                  type: object
                                  properties:
                                    min:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                    max:
                                      x-kubernetes-int-or-string: true
                                      pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                                  minProperties: 1
                              annotations:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  properties:
                                    key:
                                      type: string
                                      maxLength: 317
                                      pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                    value:
                                      type: string
                                  required:
                                    - key
                              daemonSets:
                                minItems: 1
                                maxItems: 32
                                type: array
                                items:
                                  type: string
                                  maxLength: 317
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              olderThan:
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              window:
                                type: object
                                properties:
                                  days:
                                    minItems: 1
                                    maxItems: 7
                                    type: array
                                    items:
                                      type: string
                                      enum:
                                        - Mon
                                        - Tue
                                        - Wed
                                        - Thu
                                        - Fri
                                        - Sat
                                        - Sun
                                  start:
                                    type: string
                                    maxLength: 64
                                    pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                                  end:
                                    type: string
                                    maxLength: 64
                                    pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                                  timeZone:
                                    type: string
                                    maxLength: 64
                                    pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                              rebooted:
                                type: boolean
                        minProperties: 1
                      description: Sets of clauses, one of which holds. Each may have a not.
                    not:
                      minProperties: 1
                      type: object
                      properties:
                        matchLabels:
                          maxProperties: 256
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                        matchExpressions:
                          maxItems: 64
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                              values:
                                maxItems: 1024
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                            required:
                              - key
                              - operator
                        names:
                          minItems: 1
                          maxItems: 5000
                          type: array
                          items:
                            type: string
                            maxLength: 253
                            pattern: ^[-a-z0-9.*?]+$
                        roles:
                          minItems: 1
                          maxItems: 64
                          type: array
                          items:
                            type: string
                            maxLength: 63
                            pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        conditions:
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              type:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              status:
                                type: string
                                enum:
                                  - 'True'
                                  - 'False'
                                  - Unknown
                              reason:
                                type: string
                                maxLength: 256
                                pattern: ^\S+$
                              message:
                                type: string
                                maxLength: 256
                              for:
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                              heartbeatWithin:
                                type: string
                                maxLength: 64
                                pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                            required:
                              - type
                        taints:
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              value:
                                type: string
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                              effect:
                                type: string
                                enum:
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                            required:
                              - key
                        allocatable:
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: string
                            maxLength: 317
                            pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        capacity:
                          maxProperties: 256
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              min:
                                x-kubernetes-int-or-string: true
                                pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                              max:
                                x-kubernetes-int-or-string: true
                                pattern: ^[0-9]+([.][0-9]+)?(m|k|[KMGTPE]i|[MGTPE])?$
                            minProperties: 1
                        annotations:
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                maxLength: 317
                                pattern: ^([-A-Za-z0-9.]+[/])?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                              value:
                                type: string
                            required:
                              - key
                        daemonSets:
                          minItems: 1
                          maxItems: 32
                          type: array
                          items:
                            type: string
                            maxLength: 317
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?[/][a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        olderThan:
                          type: string
                          maxLength: 64
                          pattern: ^(0|([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h|d)){1,5})$
                        window:
                          type: object
                          properties:
                            days:
                              minItems: 1
                              maxItems: 7
                              type: array
                              items:
                                type: string
                                enum:
                                  - Mon
                                  - Tue
                                  - Wed
                                  - Thu
                                  - Fri
                                  - Sat
                                  - Sun
                            start:
                              type: string
                              maxLength: 64
                              pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                            end:
                              type: string
                              maxLength: 64
                              pattern: ^(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$
                            timeZone:
                              type: string
                              maxLength: 64
                              pattern: ^[A-Za-z][-+A-Za-z0-9_/]*$
                        rebooted:
                          type: boolean
                      description: Clauses that do not all hold. What is unknown stays unknown.
                done:
                  description: The Nodes that are done, or are to be passed over. "drover maintenance done" adds to it.
                  maxItems: 5000
                  type: array
                  items:
                    type: string
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
              required:
                - nodes
              x-kubernetes-validations:
                - rule: '!has(self.whileDrained) || !has(self.drain) || self.drain'
                  message: 'whileDrained needs drain: true'
            status:
              description: What the last sweep found.
              type: object
              default:
                observedGeneration: -1
              properties:
                nodes:
                  description: The Nodes that matched when the request began.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - phase
                    properties:
                      name:
                        type: string
                      phase:
                        type: string
                        description: One of Waiting, Draining, Drained, Returning, Done.
                      message:
                        type: string
                        description: What the Node waits for.
                      drainedAt:
                        type: string
                        description: When the Node was first drained for the request.
                      bootID:
                        type: string
                        description: Its bootID then, with which doneWhen.rebooted compares.
                      removal:
                        type: string
                        description: The taint of an autoscaler that is removing the Node.
                unmatched:
                  description: The names in spec.nodes that no Node had.
                  type: array
                  items:
                    type: string
                total:
                  type: integer
                  description: Nodes that the request has taken.
                out:
                  type: integer
                  description: Those that are Draining, Drained or Returning.
                done:
                  type: integer
                  description: Those that are Done.
                observedGeneration:
                  type: integer
                  description: The generation that this status describes.
                conditions:
                  description: 'Complete: every Node is Done. Drained: a Node is ready for its work, and none is still draining. Stalled: time alone will not finish the request.'
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - 'True'
                          - 'False'
                          - Unknown
                      reason:
                        type: string
                      message:
                        type: string
                      observedGeneration:
                        type: integer
                      lastTransitionTime:
                        type: string
                        format: date-time
          x-kubernetes-validations:
            - rule: '!has(oldSelf.status) || !has(oldSelf.status.nodes) || self.spec.nodes == oldSelf.spec.nodes'
              message: spec.nodes cannot change once the request has begun; list a Node in spec.done to pass it over, or make another request
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Nodes
          type: integer
          jsonPath: .status.total
        - name: Out
          type: integer
          jsonPath: .status.out
        - name: Done
          type: integer
          jsonPath: .status.done
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type=="Complete")].reason
        - name: Reason
          type: string
          jsonPath: .spec.reason
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Complete")].message
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
{{- end }}
