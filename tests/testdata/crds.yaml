# Stand-ins, without schemas, for the CRDs of Koperator, Strimzi and external-dns.
apiVersion: v1
kind: List
items:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: kafkaclusters.kafka.banzaicloud.io}
  spec:
    group: kafka.banzaicloud.io
    names: {kind: KafkaCluster, plural: kafkaclusters}
    scope: Namespaced
    versions:
    - name: v1beta1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: kafkas.kafka.strimzi.io}
  spec:
    group: kafka.strimzi.io
    names: {kind: Kafka, plural: kafkas}
    scope: Namespaced
    versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: kafkanodepools.kafka.strimzi.io}
  spec:
    group: kafka.strimzi.io
    names: {kind: KafkaNodePool, plural: kafkanodepools}
    scope: Namespaced
    versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: dnsendpoints.externaldns.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}}
  spec:
    group: externaldns.k8s.io
    names: {kind: DNSEndpoint, plural: dnsendpoints}
    scope: Namespaced
    versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
