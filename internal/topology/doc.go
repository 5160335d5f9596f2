// Package topology says which groups and brokers a cluster has, whatever their source.
package topology
