# shellcheck shell=bash
# Stock kind and the official images.

if docker info &>/dev/null; then ZONEGATE_ENGINE=docker; else ZONEGATE_ENGINE=podman; fi
export ZONEGATE_ENGINE KIND_EXPERIMENTAL_PROVIDER=$ZONEGATE_ENGINE

driver_up() {
  kind create cluster --name "$CLUSTER" --image "kindest/node:v$KUBERNETES_VERSION" --config "$ROOT/hack/bed/kind.yaml"
}

# The nodes pull every other image themselves.
driver_images() {
  "$ZONEGATE_ENGINE" build -t "$OPERATOR_IMAGE" "$ROOT"
  rm -f "$STATE/operator.tar"
  "$ZONEGATE_ENGINE" save -o "$STATE/operator.tar" "$OPERATOR_IMAGE"
  kind load image-archive --name "$CLUSTER" "$STATE/operator.tar"
}

driver_run() { "$@"; }

driver_down() { ! have kind || kind delete cluster --name "$CLUSTER"; }
