package ingress

import (
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/manifests"
	"github.com/zonegate/zonegate/internal/plan"
	"github.com/zonegate/zonegate/internal/topology"
)

// maxStatus leaves room for the spec within the 1.5 MiB that etcd stores of one resource.
const maxStatus = 1 << 20

// Ingress is a plan with all that follows from it.
type Ingress struct {
	*plan.Plan
	*manifests.Set
	Status *v1alpha1.KafkaClusterStatus // The cluster's status, with the plan recorded in it.
}

// Compose plans and renders, or says what is wrong with the input.
func Compose(in plan.Input) (*Ingress, field.ErrorList) {
	p, errs := plan.Build(in)
	if len(errs) > 0 {
		return nil, errs
	}
	status := in.Cluster.Status.DeepCopy()
	p.Record(status, in.Services)
	data, err := json.Marshal(status)
	if err != nil {
		return nil, field.ErrorList{field.InternalError(field.NewPath("status"), err)}
	} else if len(data) > maxStatus {
		return nil, field.ErrorList{field.Invalid(topology.ListenersPath, field.OmitValueType{}, fmt.Sprintf(
			"the brokers' addresses take %d KiB of status, which holds 1024: give some listeners a KafkaCluster of their own",
			len(data)>>10))}
	}
	set, errs := manifests.Render(p)
	if len(errs) > 0 {
		return nil, errs
	}
	return &Ingress{Plan: p, Set: set, Status: status}, nil
}
