#!/usr/bin/env bash
# The first process of the sandbox: gives Podman private copies of what it writes to, then reaps orphans.
set -euo pipefail
state=$1

mount --bind "$state/var-lib" /var/lib
for dir in /run /dev/shm /sys/fs/cgroup; do mount -t tmpfs tmpfs "$dir"; done
while IFS=: read -r _ controller _; do
  if [[ -z $controller ]]; then
    mount --mkdir -t cgroup2 cgroup2 /sys/fs/cgroup/unified
  else
    mount --mkdir -t cgroup -o "$controller" cgroup "/sys/fs/cgroup/${controller#name=}"
  fi
done </proc/self/cgroup

# CoreDNS forwards to the nodes' resolver and refuses a loopback one, so name an address of the sandbox's own
# on which nothing listens.
resolver=10.88.53.53
ip link set lo up
ip address add "$resolver/32" dev lo
echo "nameserver $resolver" >/run/resolv.conf
mount --bind /run/resolv.conf /etc/resolv.conf

touch "$state/sandbox-ready"
exec catatonit -P
