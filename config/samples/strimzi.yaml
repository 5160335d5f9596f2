# Attaches to a Strimzi Kafka whose node pool "brokers" spans all zones.
apiVersion: zonegate.io/v1alpha1
kind: KafkaCluster
metadata: {name: orders, namespace: kafka}
spec:
  source: {kind: Strimzi, name: orders}
  brokerConfigGroups:
    brokers: {splitByZone: true}
  listenersConfig:
    externalListeners:
    - name: external
      externalStartingPort: 19000
      brokerHostnameTemplate: b%id.kafka.example.com
---
apiVersion: zonegate.io/v1alpha1
kind: DNSPolicy
metadata: {name: orders, namespace: kafka}
spec:
  targetRef: {kind: KafkaCluster, name: orders}
  hostname: bootstrap.kafka.example.com
  provider: Route53
