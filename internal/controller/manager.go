package controller

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/apply"
	"github.com/zonegate/zonegate/internal/names"
	"github.com/zonegate/zonegate/internal/plan"
	"github.com/zonegate/zonegate/internal/watch"
)

// +kubebuilder:rbac:groups=zonegate.io,resources=kafkaclusters;dnspolicies,verbs=get;list;watch
// +kubebuilder:rbac:groups=zonegate.io,resources=kafkaclusters/status;dnspolicies/status,verbs=update
// +kubebuilder:rbac:groups="",resources=configmaps;services,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=autoscaling,resources=horizontalpodautoscalers,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=externaldns.k8s.io,resources=dnsendpoints,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch;patch
// +kubebuilder:rbac:groups="",resources=events,verbs=list
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch
// +kubebuilder:rbac:groups=kafka.banzaicloud.io,resources=kafkaclusters,verbs=list;watch
// +kubebuilder:rbac:groups=kafka.strimzi.io,resources=kafkas;kafkanodepools,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=nodes,verbs=list;watch
// +kubebuilder:rbac:namespace=zonegate-system,groups=coordination.k8s.io,resources=leases,verbs=get;create;update
// +kubebuilder:rbac:namespace=zonegate-system,groups="",resources=events,verbs=create;patch

// workers is how many resources of a kind are reconciled at once, so that a slow one delays no other.
const workers = 8

// Options are the operator's flags.
type Options struct {
	plan.Options
	Namespaces     []string // None means all.
	MetricsAddress string
	ProbeAddress   string
	LeaderElection bool
	// Where the lease is. By default the pod's own namespace.
	LeaderNamespace string
}

// clients is what both reconcilers work with.
type clients struct {
	client.Client
	live     client.Reader
	applier  apply.Applier
	dynamic  dynamic.Interface
	core     kubernetes.Interface
	metadata metadata.Interface
}

// Scheme knows every type that the operator reads or writes.
func Scheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(corev1.AddToScheme, appsv1.AddToScheme, policyv1.AddToScheme, autoscalingv2.AddToScheme, v1alpha1.AddToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		panic(err) // Only a conflict between these types could cause it.
	}
	return scheme
}

func ownedKinds() []client.Object {
	return []client.Object{
		&corev1.Service{}, &corev1.ConfigMap{}, &appsv1.Deployment{},
		&policyv1.PodDisruptionBudget{}, &autoscalingv2.HorizontalPodAutoscaler{},
	}
}

// Run runs the controllers until the context ends.
func Run(ctx context.Context, restConfig *rest.Config, options Options) error {
	restConfig = rest.CopyConfig(restConfig)
	restConfig.QPS = -1 // The API server's priority and fairness does this better.
	mgr, err := manager.New(restConfig, manager.Options{
		Scheme:                        Scheme(),
		Cache:                         cacheOptions(options.Namespaces),
		Controller:                    config.Controller{MaxConcurrentReconciles: workers, SkipNameValidation: new(true)},
		Metrics:                       server.Options{BindAddress: options.MetricsAddress},
		HealthProbeBindAddress:        options.ProbeAddress,
		LeaderElection:                options.LeaderElection,
		LeaderElectionID:              "operator.zonegate.io",
		LeaderElectionNamespace:       options.LeaderNamespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return fmt.Errorf("start the operator; are its CRDs installed? %w", err)
	}
	c, err := newClients(mgr)
	if err != nil {
		return err
	}
	zones, err := newZones(ctx, c)
	if err != nil {
		return err
	}
	clusters, policies := newClusterReconciler(c, mgr, options.Options, zones), newPolicyReconciler(c, mgr)
	defer clusters.stop()
	defer policies.watches.Stop()

	collector := &collector{reader: c, elected: mgr.Elected()}
	defer metrics.Registry.Unregister(collector)
	if err := errors.Join(
		clusters.register(ctx, mgr), policies.register(mgr), metrics.Registry.Register(collector),
		mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("caches", cachesSynced(mgr)),
	); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func newClients(mgr manager.Manager) (c clients, err error) {
	c = clients{Client: mgr.GetClient(), live: mgr.GetAPIReader()}
	c.applier = apply.Applier{Client: c.Client, Live: c.live}
	protobuf := rest.CopyConfig(mgr.GetConfig())
	protobuf.ContentType = runtime.ContentTypeProtobuf
	var errs [3]error
	c.dynamic, errs[0] = dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	c.metadata, errs[1] = metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	c.core, errs[2] = kubernetes.NewForConfigAndClient(protobuf, mgr.GetHTTPClient())
	return c, errors.Join(errs[:]...)
}

// cacheOptions keeps the operator's memory independent of what else runs in the cluster.
func cacheOptions(namespaces []string) cache.Options {
	options := cache.Options{ByObject: map[client.Object]cache.ByObject{
		&corev1.Pod{}: {Label: labels.Set{names.LabelPartOf: names.Product}.AsSelector(), Transform: watch.TrimPod},
		nodeKind():    {Transform: trimNode},
	}}
	for _, kind := range ownedKinds() {
		options.ByObject[kind] = cache.ByObject{Label: labels.Set{names.LabelManagedBy: names.Product}.AsSelector()}
	}
	if len(namespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
		for _, namespace := range namespaces {
			options.DefaultNamespaces[namespace] = cache.Config{}
		}
	}
	return options
}

func cachesSynced(mgr manager.Manager) healthz.Checker {
	return func(request *http.Request) error {
		ctx, cancel := context.WithTimeout(request.Context(), time.Second)
		defer cancel()
		if !mgr.GetCache().WaitForCacheSync(ctx) {
			return errors.New("the caches are not filled")
		}
		return nil
	}
}
