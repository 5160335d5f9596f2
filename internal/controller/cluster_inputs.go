package controller

import (
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/dns"
	"github.com/zonegate/zonegate/internal/manifests"
	"github.com/zonegate/zonegate/internal/names"
	"github.com/zonegate/zonegate/internal/plan"
	"github.com/zonegate/zonegate/internal/source"
	"github.com/zonegate/zonegate/internal/topology"
)

// labelled lists the cache's own copies of the cluster's objects, which must not be changed.
func (p *pass) labelled(ctx context.Context, list client.ObjectList) error {
	return p.List(ctx, list, client.InNamespace(p.cluster.Namespace), client.UnsafeDisableDeepCopy,
		client.MatchingFields{byCluster: names.LabelValue(p.cluster.Name)})
}

func (p *pass) listOwned(ctx context.Context) error {
	for _, list := range []client.ObjectList{
		&corev1.ServiceList{}, &corev1.ConfigMapList{}, &appsv1.DeploymentList{},
		&policyv1.PodDisruptionBudgetList{}, &autoscalingv2.HorizontalPodAutoscalerList{},
	} {
		if err := p.labelled(ctx, list); err != nil {
			return err
		}
		if err := meta.EachListItem(list, func(item runtime.Object) error {
			kind, err := p.GroupVersionKindFor(item)
			if object, ok := item.(client.Object); ok && metav1.IsControlledBy(object, p.cluster) {
				object.GetObjectKind().SetGroupVersionKind(kind) // The list's item is a shallow copy.
				p.owned = append(p.owned, object)
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

func byName[T client.Object](objects []client.Object) map[string]T {
	found := map[string]T{}
	for _, object := range objects {
		if typed, ok := object.(T); ok {
			found[object.GetName()] = typed
		}
	}
	return found
}

func (p *pass) services() map[string]*corev1.Service { return byName[*corev1.Service](p.owned) }

func (p *pass) readSource(ctx context.Context) (err error) {
	p.source, err = source.Read(p.cluster.Spec.Source, func(q source.Query) ([]unstructured.Unstructured, error) {
		items, resource, err := source.List(ctx, p.dynamic, p.cluster.Namespace, q)
		if err != nil {
			p.after(pollInterval)
			return nil, err
		}
		return items, p.lease.Resource(resource, q.Options())
	})
	return err
}

// watchBrokers finds the pods of the recorded brokers, and of these.
func (p *pass) watchBrokers(ctx context.Context, brokers []topology.Broker) (err error) {
	var selectors []map[string]string
	for _, broker := range brokers {
		selectors = append(selectors, broker.PodSelector)
	}
	for _, broker := range p.cluster.Status.Brokers {
		selectors = append(selectors, broker.PodSelector)
	}
	p.brokerPods, err = p.lease.Pods(ctx, selectors)
	return err
}

func (p *pass) planInput(ctx context.Context, t *topology.Topology) (plan.Input, error) {
	if err := p.watchBrokers(ctx, t.Brokers); err != nil {
		return plan.Input{}, err
	}
	verdicts, err := p.arbitrate(ctx)
	in := plan.Input{
		Options:  p.options,
		Cluster:  p.cluster,
		Topology: t,
		Policies: dns.ForPlan(verdicts, p.cluster),
		Now:      time.Now(),
		Services: p.services(),
		Pods: func(selector map[string]string) (pods []plan.Pod) {
			for _, pod := range p.brokerPods(selector) {
				pods = append(pods, plan.Pod{UID: pod.UID, Zone: p.zones.of(ctx, pod)})
			}
			return pods
		},
	}
	if p.source != nil {
		in.Told = p.source.Told()
	} else if advertised := byName[*corev1.ConfigMap](p.owned)[names.Advertised(p.cluster.Name)]; advertised != nil {
		in.Told = manifests.ParseAdvertised(advertised.Data)
	}
	return in, err
}

// arbitrate judges all policies, since a hostname is one in every namespace. The verdicts hold the cache's copies.
func (c clients) arbitrate(ctx context.Context) ([]dns.Verdict, error) {
	var policies v1alpha1.DNSPolicyList
	if err := c.List(ctx, &policies, client.UnsafeDisableDeepCopy); err != nil || len(policies.Items) == 0 {
		return nil, err
	}
	var clusters v1alpha1.KafkaClusterList
	if err := c.List(ctx, &clusters, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	return dns.Arbitrate(policies.Items, clusters.Items), nil
}
