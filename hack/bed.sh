#!/usr/bin/env bash
# The kind cluster of the demo, the e2e suite and the fault tests.
#
#   bed.sh up              create it unless it runs, and load the images
#   bed.sh run COMMAND...  run a command where the cluster can be reached
#   bed.sh down            remove it
#
# ZONEGATE_BED is "stock" (Docker or Podman and an image registry) or "offline" (root and package registries).
# Each has a driver that defines driver_up, driver_images, driver_run and driver_down.
set -euo pipefail
# shellcheck source=hack/lib.sh
source "$(dirname "$0")/lib.sh"

# shellcheck disable=SC2034 # The drivers use it.
CLUSTER=zonegate
STATE=$ZONEGATE_CACHE/bed
export KUBECONFIG=$STATE/kubeconfig KUBECACHEDIR=$STATE/kube-cache

detect() {
  if [[ -e $STATE/driver ]]; then
    cat "$STATE/driver"
  elif docker info &>/dev/null || { ((EUID != 0)) && podman info &>/dev/null; }; then
    echo stock
  elif ((EUID == 0)) && have apt-get; then
    echo offline
  else
    die "start Docker or Podman; or, on Debian without them, run as root"
  fi
}

[[ ${1:-} != down || -d $STATE ]] || exit 0
driver=${ZONEGATE_BED:-$(detect)}
# shellcheck source=/dev/null
source "$ROOT/hack/bed/$driver/driver.sh"

case ${1:-} in
up)
  "$ROOT/hack/tools.sh" kind helm apiserver
  if ! driver_run kubectl get --raw /readyz &>/dev/null; then
    "$0" down
    mkdir -p "$STATE"
    echo "$driver" >"$STATE/driver"
    driver_up
  fi
  say "Loading images"
  driver_images
  driver_run kubectl wait --for=condition=Ready nodes --all --timeout=180s >/dev/null
  driver_run kubectl -n kube-system rollout status deployment/coredns --timeout=180s >/dev/null
  ;;
run)
  shift
  [[ -e $KUBECONFIG ]] || die "there is no cluster: run hack/bed.sh up"
  driver_run "$@"
  ;;
down)
  driver_down
  rm -rf "$STATE"
  ;;
*) die "usage: bed.sh up | run COMMAND... | down" ;;
esac
