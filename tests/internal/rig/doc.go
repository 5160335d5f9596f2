// Package rig runs real programs on loopback for the tests: Envoy, Kafka, an API server and the operator.
package rig
