#!/usr/bin/env bash
# run.sh COMMAND...: runs a command with the pinned tools on its PATH.
set -euo pipefail
# shellcheck source=hack/lib.sh
source "$(dirname "$0")/lib.sh"
exec "$@"
