// Package dns turns a DNSPolicy and its cluster's status into records, and writes those for each provider.
package dns
