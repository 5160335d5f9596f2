package controller

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/apply"
	"github.com/zonegate/zonegate/internal/delivery"
	"github.com/zonegate/zonegate/internal/dns"
	"github.com/zonegate/zonegate/internal/names"
	"github.com/zonegate/zonegate/internal/source"
)

// write hands the records to the provider, or withdraws them if there are none.
func (p *publication) write(ctx context.Context, records client.Object) error {
	current, err := p.current(ctx)
	if err != nil {
		return err
	}
	var wanted []client.Object
	if records != nil {
		wanted = append(wanted, records)
	}
	changes, err := p.applier.Prepare(ctx, p.owner(), wanted, current)
	if err != nil {
		return err
	}
	if err := changes.Commit(ctx); err != nil {
		return err
	}
	if _, isZone := records.(*corev1.ConfigMap); isZone {
		return p.touchServers(ctx, !changes.Empty())
	}
	return nil
}

func (p *publication) current(ctx context.Context) ([]client.Object, error) {
	name := names.Records(p.policy.Name)
	if p.policy.Spec.Provider == v1alpha1.ProviderPowerDNS {
		zone := &corev1.ConfigMap{}
		if err := p.Get(ctx, client.ObjectKey{Namespace: p.policy.Namespace, Name: name}, zone); apierrors.IsNotFound(err) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		zone.APIVersion, zone.Kind = "v1", "ConfigMap"
		return []client.Object{zone}, nil
	}
	q := source.Query{Group: dns.EndpointKind.Group, Resource: "dnsendpoints", Versions: []string{dns.EndpointKind.Version}, Name: name}
	items, resource, err := source.List(ctx, p.dynamic, p.policy.Namespace, q)
	if errors.Is(err, source.ErrNotInstalled) {
		return nil, &apply.Refusal{
			Reason:  v1alpha1.ReasonProviderUnavailable,
			Message: "the DNSEndpoint CRD is not installed: install external-dns with its CRD, and run it with --source=crd",
		}
	} else if err != nil {
		return nil, err
	}
	var current []client.Object
	for i := range items {
		current = append(current, &items[i])
	}
	return current, p.lease.Resource(resource, q.Options())
}

// touchServers hastens the zones to the PowerDNS pods that mount this one. It goes by what the cache holds, which
// the kubelet has then been sent too; a write brings the reconcile that does it.
func (p *publication) touchServers(ctx context.Context, justWritten bool) error {
	var pods corev1.PodList
	if err := p.List(ctx, &pods, client.InNamespace(p.policy.Namespace),
		client.MatchingLabels{v1alpha1.LabelComponent: v1alpha1.ComponentDNS}); err != nil || justWritten {
		return err
	}
	for i, pod := range pods.Items {
		var mounted, versions []string
		for _, volume := range pod.Spec.Volumes {
			var zone corev1.ConfigMap
			if volume.ConfigMap != nil && p.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: volume.ConfigMap.Name}, &zone) == nil {
				mounted, versions = append(mounted, zone.Name), append(versions, zone.ResourceVersion)
			}
		}
		if slices.Contains(mounted, names.Records(p.policy.Name)) {
			if err := delivery.Touch(ctx, p.Client, &pods.Items[i], names.Hash(versions...)); err != nil {
				return err
			}
		}
	}
	return nil
}
