#!/usr/bin/env bash
# generate.sh [--check]: rewrites the generated files. With --check it fails if that changed one.
set -euo pipefail
# shellcheck source=hack/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$ROOT"
hack/tools.sh controller-gen helm

digests() { find api charts config docs go.mod go.sum -type f -exec cksum {} + | sort -k3; }
before=$(digests)

controller-gen object crd rbac:roleName=zonegate paths=./api/... paths=./internal/controller \
  output:crd:dir=config/crd output:rbac:dir=config/rbac
cp config/crd/*.yaml config/rbac/role.yaml charts/zonegate/generated/
go run ./hack/generate
{
  cat <<'YAML'
# Generated from the chart by `make generate`.
apiVersion: v1
kind: Namespace
metadata:
  name: zonegate-system
  labels: {pod-security.kubernetes.io/enforce: restricted}
YAML
  helm template zonegate charts/zonegate -n zonegate-system --show-only templates/operator.yaml
} >config/operator/operator.yaml
go mod tidy

[[ ${1:-} != --check ]] || diff <(echo "$before") <(digests) || die "these files were out of date: commit them as they are now"
