apiVersion: v2
name: zonegate
description: The operator of Zonegate, zone-aware ingress for Kafka
type: application
version: 0.1.0
appVersion: dev
kubeVersion: ">=1.30.0-0"
