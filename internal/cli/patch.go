package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/dns"
	"github.com/zonegate/zonegate/internal/plan"
	"github.com/zonegate/zonegate/internal/source"
)

func patchCommand(kube *kube) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "patch (NAME | -f FILE...)",
		Short: "Print the change that makes a source's brokers advertise our addresses",
		Long: "Print a merge patch for the Koperator or Strimzi resource, which Zonegate itself never writes.\n" +
			"How to apply it, and which brokers must restart, goes to stderr.",
		Example: "  zonegate patch orders -n kafka > patch.yaml\n" +
			"  kubectl patch -n kafka kafkas.kafka.strimzi.io/orders --type merge --patch-file patch.yaml",
		ValidArgsFunction: kube.completeClusters,
	}
	input, output := offlineFlags(cmd, kube), formatFlag(cmd, "yaml", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var clusters []planned
		if len(input.files) > 0 {
			clusters, _, err = input.evaluate(cmd, args)
		} else if len(args) == 1 {
			clusters, err = planLive(cmd.Context(), kube, args[0])
		} else {
			err = errors.New("give the name of one KafkaCluster, or files with -f")
		}
		if err != nil {
			return err
		}
		if clusters = slices.DeleteFunc(clusters, func(c planned) bool { return c.source == nil }); len(clusters) != 1 {
			return fmt.Errorf("spec.source: give one KafkaCluster that has it, not %d; brokers without one read the ConfigMap of advertised addresses", len(clusters))
		}
		return printPatch(cmd, clusters[0], output)
	}
	return cmd
}

// planLive plans from the cluster's status, which holds the addresses of its load balancers.
func planLive(ctx context.Context, kube *kube, name string) ([]planned, error) {
	l, err := kube.connect()
	if err != nil {
		return nil, err
	}
	clusters, err := l.clusters(ctx, name)
	if err != nil {
		return nil, err
	}
	var policies v1alpha1.DNSPolicyList
	resources, err := dynamic.NewForConfig(l.config)
	if err = errors.Join(err, l.List(ctx, &policies, client.InNamespace(l.namespace))); err != nil {
		return nil, err
	}
	p, err := planCluster(plan.Input{
		Options:  plan.Options{CrossNamespaceUpstream: true}, // It changes no address.
		Cluster:  &clusters[0],
		Policies: dns.ForPlan(dns.Arbitrate(policies.Items, clusters), &clusters[0]),
		Now:      time.Now(),
	}, func(q source.Query) ([]unstructured.Unstructured, error) {
		items, _, err := source.List(ctx, resources, l.namespace, q)
		return items, err
	})
	return []planned{p}, err
}

func printPatch(cmd *cobra.Command, c planned, output *format) error {
	patch, err := c.source.Patch(c.Plan)
	if err != nil {
		return err
	}
	var ids []string
	for _, d := range source.Differences(c.source.Told(), c.Status.Brokers) {
		ids = append(ids, strconv.Itoa(int(d.Broker)))
	}
	cmd.PrintErrf("Apply with: kubectl patch -n %s %s --type merge --patch-file FILE\n", c.cluster.Namespace, patch.Resource)
	if len(ids) > 0 {
		cmd.PrintErrf("These brokers must restart: %s. %s\n", strings.Join(slices.Compact(ids), ", "), patch.Advice)
	} else {
		cmd.PrintErrln("The source already tells every broker its address, so this makes none restart.")
	}
	if output.isJSON() {
		return printJSON(cmd.OutOrStdout(), patch.Merge)
	}
	data, err := yaml.JSONToYAML(patch.Merge)
	if err == nil {
		_, err = cmd.OutOrStdout().Write(data)
	}
	return err
}
