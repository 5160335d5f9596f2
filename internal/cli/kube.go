package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/controller"
)

// kube holds the flags that choose a Kubernetes cluster and a namespace.
type kube struct {
	rules     *clientcmd.ClientConfigLoadingRules
	overrides clientcmd.ConfigOverrides
}

func newKube(flags *pflag.FlagSet) *kube {
	k := &kube{rules: clientcmd.NewDefaultClientConfigLoadingRules()}
	flags.StringVar(&k.rules.ExplicitPath, "kubeconfig", "", "the kubeconfig file")
	flags.StringVar(&k.overrides.CurrentContext, "context", "", "the kubeconfig context")
	flags.StringVarP(&k.overrides.Context.Namespace, "namespace", "n", "", "the namespace")
	return k
}

// offlineNamespace reads no kubeconfig, so that the same files give the same output anywhere.
func (k *kube) offlineNamespace() string {
	return cmp.Or(k.overrides.Context.Namespace, metav1.NamespaceDefault)
}

func (k *kube) config() (*rest.Config, string, error) {
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(k.rules, &k.overrides)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", fmt.Errorf("no Kubernetes cluster is configured: pass --kubeconfig, or set %s", clientcmd.RecommendedConfigPathEnvVar)
	} else if err != nil {
		return nil, "", err
	}
	namespace, _, err := loader.Namespace()
	return config, namespace, err
}

// live is a connection to the chosen cluster.
type live struct {
	client.Client
	config    *rest.Config
	namespace string
}

func (k *kube) connect() (*live, error) {
	config, namespace, err := k.config()
	if err != nil {
		return nil, err
	}
	c, err := client.New(config, client.Options{Scheme: controller.Scheme()})
	return &live{c, config, namespace}, err
}

// clusters returns the named cluster, or with no name all those in the namespace.
func (l *live) clusters(ctx context.Context, name string) ([]v1alpha1.KafkaCluster, error) {
	var list v1alpha1.KafkaClusterList
	var err error
	if name == "" {
		err = l.List(ctx, &list, client.InNamespace(l.namespace))
	} else {
		list.Items = make([]v1alpha1.KafkaCluster, 1)
		err = l.Get(ctx, client.ObjectKey{Namespace: l.namespace, Name: name}, &list.Items[0])
	}
	if meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("install Zonegate first: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("namespace %s: %w", l.namespace, err)
	}
	return list.Items, nil
}

func (k *kube) completeClusters(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if l, err := k.connect(); err == nil && len(args) == 0 {
		clusters, _ := l.clusters(cmd.Context(), "") // A shell has nowhere to show an error.
		for _, cluster := range clusters {
			names = append(names, cluster.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
