# Drover on AWS Lambda, for one EKS cluster: npx serverless deploy --param cluster=NAME
# docs/deploy-aws.md has the steps, the parameters and the cost.
service: drover
frameworkVersion: "4"
configValidationMode: error

# Checks the parameters, and adds what depends on them: tokens, roles, access entries and the opt-ins.
plugins:
  - ./scripts/serverless/load.cjs

# A deploy does not remember the last one's --param. Write here what should stay.
params:
  default:
    tokens: 1
    logLevel: info
    logRetentionDays: 30
    admitConcurrency: 50
    reserveConcurrency: true
    lifecycleHooks: drover
    heartbeat: false
    audit: false
    eventsUrl: false
    functionUrls: true
    deckhouse: false

custom:
  prefix: drover-${param:name, param:cluster}

  # Writes to Nodes and to policy that succeeded. Left out: status, which is all that a kubelet writes from day to
  # day and which the sweep sees sooner than the audit log delivers it; and Drover's own writes.
  auditFilter: >-
    { ($.objectRef.resource = "nodes" || $.objectRef.resource = "nodegroups"
    || $.objectRef.resource = "nodesets" || $.objectRef.resource = "nodeclasses")
    && ($.verb = "create" || $.verb = "update" || $.verb = "patch" || $.verb = "delete")
    && ($.objectRef.subresource NOT EXISTS || $.objectRef.subresource = "scale")
    && $.responseStatus.code < 300
    && $.userAgent != "drover/*" }

provider:
  name: aws
  stackName: ${self:custom.prefix}
  region: ${env:AWS_REGION, env:AWS_DEFAULT_REGION, 'us-east-1'}
  runtime: nodejs24.x
  architecture: arm64
  # Lambda gives CPU in proportion to memory, and a cold start is all CPU.
  memorySize: 1024
  versionFunctions: false
  environment:
    DROVER_EKS_CLUSTER: ${param:cluster}

package:
  individually: true
  excludeDevDependencies: false
  patterns: ["!**"]

functions:
  admit:
    name: ${self:custom.prefix}-admit
    description: Shapes a Node as it joins. Public, and can only read policy.
    handler: dist/functions/admit.handler
    package:
      patterns: [dist/functions/admit.mjs, dist/vendor/text.cjs]
    # As long as the API server waits.
    timeout: 5
    # An API server cannot sign a request, so the token in the path is the credential.
    url: true

  sweep:
    name: ${self:custom.prefix}-sweep
    description: Reconciles every Node.
    handler: dist/functions/sweep.handler
    package:
      patterns: [dist/functions/sweep.mjs, dist/vendor/text.cjs]
    # The next minute's call carries on from the bookmark, so none is repeated or kept waiting.
    timeout: 60
    maximumRetryAttempts: 0
    maximumEventAge: 60
    reservedConcurrency: 1
    events:
      - schedule: rate(1 minute)

  node-event:
    name: ${self:custom.prefix}-node-event
    description: Reconciles the Nodes that events name.
    handler: dist/functions/node-event.handler
    package:
      patterns: [dist/functions/node-event.mjs, dist/vendor/text.cjs]
    # The sweep makes up for an event that is lost.
    timeout: 30
    maximumRetryAttempts: 0
    maximumEventAge: 120
    reservedConcurrency: 5

  interruption:
    name: ${self:custom.prefix}-interruption
    description: Cordons and drains the Nodes whose instances are about to go.
    handler: dist/functions/interruption.handler
    package:
      patterns: [dist/functions/interruption.mjs, dist/vendor/text.cjs]
    # Below the queue's visibility time-out.
    timeout: 25
    # The cap is the queue's maximumConcurrency. The reservation lies above it, since a throttled batch would
    # lose 30 s of a Spot warning's two minutes.
    reservedConcurrency: 10
    events:
      - sqs:
          arn: !GetAtt InterruptionQueue.Arn
          batchSize: 10
          maximumConcurrency: 5
          functionResponseType: ReportBatchItemFailures

  heartbeat:
    name: ${self:custom.prefix}-heartbeat
    description: Keeps virtual Nodes Ready.
    handler: dist/functions/heartbeat.handler
    package:
      patterns: [dist/functions/heartbeat.mjs, dist/vendor/text.cjs]
    # A call renews Leases for 120 s and mostly sleeps, so up to three overlap.
    memorySize: 192
    timeout: 140
    maximumRetryAttempts: 0
    maximumEventAge: 60
    reservedConcurrency: 4
    events:
      - schedule:
          rate: rate(1 minute)
          enabled: ${strToBool(${param:heartbeat})}

resources:
  Description: Drover, which keeps the Nodes of the EKS cluster ${param:cluster} in shape

  Resources:
    # The queue is the timer of a drain: one that is not finished comes back every 30 s, for two hours.
    InterruptionQueue:
      Type: AWS::SQS::Queue
      Properties:
        SqsManagedSseEnabled: true
        VisibilityTimeout: 30
        RedrivePolicy:
          deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
          maxReceiveCount: 240

    DeadLetterQueue:
      Type: AWS::SQS::Queue
      Properties:
        SqsManagedSseEnabled: true
        MessageRetentionPeriod: 1209600

    # A message drains a Node, so the queue is opened to these rules alone.
    InterruptionQueuePolicy:
      Type: AWS::SQS::QueuePolicy
      Properties:
        Queues: [!Ref InterruptionQueue]
        PolicyDocument:
          Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Principal: { Service: events.amazonaws.com }
              Action: sqs:SendMessage
              Resource: !GetAtt InterruptionQueue.Arn
              Condition:
                ArnEquals:
                  aws:SourceArn:
                    - !GetAtt SpotRule.Arn
                    - !GetAtt InstanceStateRule.Arn
                    - !GetAtt LifecycleRule.Arn
                    - !GetAtt HealthRule.Arn

    SpotRule:
      Type: AWS::Events::Rule
      Properties:
        EventPattern:
          source: [aws.ec2]
          detail-type:
            - EC2 Spot Instance Interruption Warning
            - EC2 Capacity Reservation Instance Interruption Warning
            - EC2 Instance Rebalance Recommendation
        Targets: &queue
          - Id: drover
            Arn: !GetAtt InterruptionQueue.Arn

    InstanceStateRule:
      Type: AWS::Events::Rule
      Properties:
        EventPattern:
          source: [aws.ec2]
          detail-type: [EC2 Instance State-change Notification]
          detail:
            state: [running, stopping, stopped, shutting-down, terminated]
        Targets: *queue

    # Narrowed to the hooks that `lifecycleHooks` names, since Drover ends the wait of each hook that it hears of.
    LifecycleRule:
      Type: AWS::Events::Rule
      Properties:
        EventPattern:
          source: [aws.autoscaling]
          detail-type: [EC2 Instance-terminate Lifecycle Action]
        Targets: *queue

    HealthRule:
      Type: AWS::Events::Rule
      Properties:
        EventPattern:
          source: [aws.health]
          detail-type: [AWS Health Event]
          detail:
            service: [EC2]
            eventTypeCategory: [scheduledChange]
        Targets: *queue

    SweepStoppedAlarm:
      Type: AWS::CloudWatch::Alarm
      Properties:
        AlarmName: ${self:custom.prefix}-sweep-stopped
        AlarmDescription: No sweep has reached the last Node for ten minutes. Read the sweep function's log.
        Namespace: Drover
        MetricName: drover_sweeps_completed_total
        Dimensions:
          - Name: cluster
            Value: ${param:cluster}
        Statistic: Sum
        Period: 300
        EvaluationPeriods: 2
        ComparisonOperator: LessThanThreshold
        Threshold: 1
        TreatMissingData: breaching

    DeadLettersAlarm:
      Type: AWS::CloudWatch::Alarm
      Properties:
        AlarmName: ${self:custom.prefix}-dead-letters
        AlarmDescription: An interruption was not finished in two hours. Read the interruption function's log.
        Namespace: AWS/SQS
        MetricName: ApproximateNumberOfMessagesVisible
        Dimensions:
          - Name: QueueName
            Value: !GetAtt DeadLetterQueue.QueueName
        Statistic: Maximum
        Period: 300
        EvaluationPeriods: 1
        ComparisonOperator: GreaterThanThreshold
        Threshold: 0
        TreatMissingData: notBreaching

    RolloutStalledAlarm:
      Type: AWS::CloudWatch::Alarm
      Properties:
        AlarmName: ${self:custom.prefix}-rollout-stalled
        AlarmDescription: A group has been Stalled for 15 minutes. "kubectl get nodegroups.drover.dev -o wide" names the cause and the way out.
        Namespace: Drover
        MetricName: drover_stalled_groups
        Dimensions:
          - Name: cluster
            Value: ${param:cluster}
        Statistic: Minimum
        Period: 300
        EvaluationPeriods: 3
        ComparisonOperator: GreaterThanThreshold
        Threshold: 0
        TreatMissingData: ignore

    MaintenanceStalledAlarm:
      Type: AWS::CloudWatch::Alarm
      Properties:
        AlarmName: ${self:custom.prefix}-maintenance-stalled
        AlarmDescription: A NodeMaintenance has been Stalled for 15 minutes. "drover maintenance status" names the Node and the way out.
        Namespace: Drover
        MetricName: drover_stalled_maintenances
        Dimensions:
          - Name: cluster
            Value: ${param:cluster}
        Statistic: Minimum
        Period: 300
        EvaluationPeriods: 3
        ComparisonOperator: GreaterThanThreshold
        Threshold: 0
        TreatMissingData: ignore

    NodeStaysDrainedAlarm:
      Type: AWS::CloudWatch::Alarm
      Properties:
        AlarmName: ${self:custom.prefix}-node-stays-drained
        AlarmDescription: A Node has been drained for two hours, and keeps its place in the budget. "drover nodes" shows it.
        Namespace: Drover
        MetricName: drover_longest_drained_seconds
        Dimensions:
          - Name: cluster
            Value: ${param:cluster}
        Statistic: Minimum
        Period: 300
        EvaluationPeriods: 1
        ComparisonOperator: GreaterThanThreshold
        Threshold: 7200
        TreatMissingData: ignore

  Outputs:
    InterruptionQueueUrl:
      Value: !Ref InterruptionQueue
    DeadLetterQueueUrl:
      Value: !Ref DeadLetterQueue
