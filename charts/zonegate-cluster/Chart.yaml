apiVersion: v2
name: zonegate-cluster
description: One Zonegate ingress, a KafkaCluster and its DNS policies
type: application
version: 0.1.0
kubeVersion: ">=1.30.0-0"
