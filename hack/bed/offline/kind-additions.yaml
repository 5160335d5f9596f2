# Appended to ../kind.yaml. node-boot.sh makes the pod network.
networking:
  disableDefaultCNI: true
kubeadmConfigPatches:
- |
  kind: InitConfiguration
  patches:
    directory: /kind/patches
- |
  kind: KubeletConfiguration
  oomScoreAdj: 0
