// Package crd holds the generated CustomResourceDefinitions.
package crd

import "embed"

// Files has one YAML file for each kind.
//
//go:embed zonegate.io_*.yaml
var Files embed.FS
