// Package traffic is the Kafka client of the tests and the demo, which checks every record that it sends.
package traffic
