package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/dns"
	"github.com/zonegate/zonegate/internal/ingress"
	"github.com/zonegate/zonegate/internal/load"
	"github.com/zonegate/zonegate/internal/plan"
	"github.com/zonegate/zonegate/internal/source"
	"github.com/zonegate/zonegate/internal/topology"
)

// offline holds the flags of a command that works from files.
type offline struct {
	planFlags
	kube  *kube
	files []string
}

func offlineFlags(cmd *cobra.Command, kube *kube) *offline {
	o := &offline{kube: kube}
	cmd.Flags().StringArrayVarP(&o.files, "filename", "f", nil, "a file of resources, or - for stdin; may be repeated")
	o.register(cmd.Flags())
	return o
}

// planned is one cluster as the operator would first apply it.
type planned struct {
	*ingress.Ingress
	cluster *v1alpha1.KafkaCluster
	source  source.Source
}

// published is one policy's records.
type published struct {
	*dns.Records
	policy *v1alpha1.DNSPolicy
	origin string
}

// evaluate plans all that the files hold. Arguments are more files, as a shell pattern after -f gives them.
func (o *offline) evaluate(cmd *cobra.Command, args []string) (clusters []planned, policies []published, _ error) {
	if len(o.files) == 0 {
		return nil, nil, errors.New("give a file with -f")
	}
	options, err := o.parse()
	if err != nil {
		return nil, nil, err
	}
	resources, err := load.Files(append(o.files, args...), cmd.InOrStdin(), o.kube.offlineNamespace())
	if err != nil {
		return nil, nil, err
	}
	verdicts := dns.Arbitrate(resources.Policies, resources.Clusters)
	for i := range resources.Clusters {
		cluster := &resources.Clusters[i]
		origin := resources.Origin("KafkaCluster", cluster.Namespace, cluster.Name)
		p, err := planCluster(plan.Input{Options: options, Cluster: cluster, Policies: dns.ForPlan(verdicts, cluster)}, resources.Sources(cluster.Namespace))
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", origin, err)
		}
		for _, warning := range p.Warnings {
			warn(cmd, origin+": "+warning)
		}
		cluster.Status, clusters = *p.Status, append(clusters, p)
	}
	for _, v := range verdicts {
		origin := resources.Origin("DNSPolicy", v.Policy.Namespace, v.Policy.Name)
		if !v.Accepted() {
			return nil, nil, fmt.Errorf("%s: %s: %s", origin, v.Reason, v.Message)
		}
		records, errs := dns.Build(v.Policy, v.Target, true)
		if len(errs) > 0 {
			return nil, nil, fmt.Errorf("%s: %w", origin, errs.ToAggregate())
		}
		policies = append(policies, published{records, v.Policy, origin})
	}
	return clusters, policies, nil
}

func planCluster(in plan.Input, sources source.Lister) (planned, error) {
	from, err := source.Read(in.Cluster.Spec.Source, sources)
	if err != nil {
		return planned{}, err
	}
	t, errs := topology.Build(&in.Cluster.Spec, from)
	if len(errs) > 0 {
		return planned{}, errs.ToAggregate()
	}
	in.Topology = t
	composed, errs := ingress.Compose(in)
	return planned{composed, in.Cluster, from}, errs.ToAggregate()
}
