# shellcheck shell=bash
# The root file system of a kind node: Debian, kind's own start-up files and conda-forge's Kubernetes.

node_image() {
  local node kubernetes=$ZONEGATE_CACHE/tools/node-$KUBERNETES_VERSION/conda/bin kind_source
  node=$(new_tree)
  chmod 755 "$node"
  mmdebstrap --quiet --variant=essential \
    --include=systemd,dbus,containerd,runc,containernetworking-plugins,catatonit,iptables,iproute2,mount,procps,jq \
    bookworm "$node"

  kind_source=$(cd / && go mod download -json "sigs.k8s.io/kind@v$KIND_VERSION" | jq -r .Dir)
  cp -r --no-preserve=mode "$kind_source/images/base/files/." "$node/"
  cp "$OFFLINE/node-boot.sh" "$node/usr/local/bin/"
  chmod +x "$node"/usr/local/bin/* "$node"/kind/bin/*
  cp "$kubernetes"/{kubeadm,kubelet,kubectl} "$node/usr/bin/"
  mkdir -p "$node"/{kind/{images,patches},etc/kubernetes/manifests,etc/cni/net.d,opt/cni}
  echo "v$KUBERNETES_VERSION" >"$node/kind/version"
  ln -s /usr/lib/cni "$node/opt/cni/bin"
  ln -s /usr/bin/containerd "$node/usr/local/bin/"

  add_system_images "$node" "$kubernetes"
  configure_services "$node"
  tar -C "$node" -cf "$1" .
  rm -rf --one-file-system "$node"
}

# system_image NODE NAME ENTRYPOINT-JSON FILE...
system_image() {
  local node=$1 name=$2 entrypoint=$3 tree
  shift 3
  tree=$(new_tree)
  add_programs "$tree" "$node" "$@"
  pack "$tree" "$name" "$entrypoint" "$node/kind/images/$(basename "${name%:*}").tar"
}

# Builds each image that kubeadm will ask for, under the name that it will ask for.
add_system_images() {
  local node=$1 kubernetes=$2 name program extensions
  mapfile -t extensions < <(chroot "$node" find /usr/lib/x86_64-linux-gnu/xtables -name '*.so')
  for name in $("$kubernetes/kubeadm" config images list --kubernetes-version "v$KUBERNETES_VERSION"); do
    program=$(basename "${name%:*}")
    [[ $program != pause ]] || continue
    cp "$kubernetes/$program" "$node/usr/local/bin/"
    [[ $program != etcd ]] || name=${name%:*}:$ETCD_VERSION
    [[ $program != coredns ]] || name=${name%:*}:v$COREDNS_VERSION
    case $program in
    kube-proxy)
      system_image "$node" "$name" null /usr/local/bin/kube-proxy /usr/sbin/ip{,6}tables{,-save,-restore} "${extensions[@]}"
      ;;
    coredns) # This CoreDNS is older than the "disable" option in kubeadm's Corefile.
      # shellcheck disable=SC2016
      system_image "$node" "$name" \
        '["sh", "-c", "grep -v disable \"$2\" >/dev/shm/Corefile && exec coredns -conf /dev/shm/Corefile", "coredns"]' \
        /usr/local/bin/coredns /bin/{sh,grep}
      ;;
    *) system_image "$node" "$name" null "/usr/local/bin/$program" ;;
    esac
    rm "$node/usr/local/bin/$program"
  done
  name=$(grep -oP 'sandbox_image = "\K[^"]+' "$node/etc/containerd/config.toml")
  system_image "$node" "$name" '["catatonit", "-P"]' /usr/bin/catatonit

  # This etcd is older than the /livez and /readyz that kubeadm probes.
  jq -n '[("liveness", "readiness", "startup") |
    {op: "replace", path: "/spec/containers/0/\(.)Probe/httpGet/path", value: "/health"}]' \
    >"$node/kind/patches/etcd+json.json"
}

configure_services() {
  local node=$1 units=$1/etc/systemd/system
  # The sandbox may lack CAP_SYS_RESOURCE, and then no OOM score can be lowered.
  sed -i -e '/base_runtime_spec/d' -e '/restrict_oom_score_adj/s/false/true/' "$node/etc/containerd/config.toml"

  mkdir -p "$units/containerd.service.d"
  cat >"$units/containerd.service.d/images.conf" <<'UNIT'
[Unit]
Before=kubelet.service
[Service]
ExecStartPost=/usr/bin/find /kind/images -name *.tar -exec ctr -n k8s.io images import --no-unpack {} \;
UNIT

  # A node shares the machine's kernel, so nothing may start that would configure it.
  rm -rf "$units"/*.wants
  find "$node"/lib/systemd/system/*.wants -type l -not -name 'dbus.*' -not -name 'systemd-journald.s*' -delete
  systemctl --quiet --root "$node" mask getty.target console-getty.service systemd-journald-audit.socket \
    systemd-{binfmt,modules-load,pstore,remount-fs,sysctl,udevd}.service
  systemctl --quiet --root "$node" enable containerd kubelet undo-mount-hacks
  echo ReadKMsg=no >>"$node/etc/systemd/journald.conf"
}
