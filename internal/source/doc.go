// Package source reads the resources of Koperator and Strimzi, and says how to change them.
package source
