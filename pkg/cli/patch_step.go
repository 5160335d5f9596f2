package cli

import (
	"errors"
	"fmt"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/pkg/names"
	"github.com/zonegate/zonegate/pkg/pipeline"
	"github.com/zonegate/zonegate/pkg/plan"
	"github.com/zonegate/zonegate/pkg/source"
	"github.com/zonegate/zonegate/pkg/status"
	"github.com/zonegate/zonegate/pkg/topology"
)

const stepFlag = "next-step"

func (c planned) move() status.Move { return pipeline.InputOf(c.observed, plan.Options{}).Move() }

// refuseWhileClaimed keeps the whole patch from deleting the load balancers that DNS still leads to.
func refuseWhileClaimed(c planned) error {
	claimed := c.move().Claimed
	if len(claimed) == 0 {
		return nil
	}
	return fmt.Errorf("the source's own ingress still claims %s, and this patch would delete it while clients use it: move them "+
		"with --%s, or pass --force if there are none", names.Some(claimed, 3), stepFlag)
}

// patchOfNextStep also returns the step.
func patchOfNextStep(c planned, force bool) (*source.Patch, *topology.MoveStep, error) {
	mover, canMove := c.observed.Source.(source.Mover)
	step, hold := c.move().Next(c.observed.Cluster.Status.Conditions)
	switch {
	case !canMove:
		return nil, nil, fmt.Errorf("--%s is for Strimzi: leave it out", stepFlag)
	case step == nil:
		return nil, nil, errors.New("no step is left, because the source has no ingress of its own on these listeners")
	case step.Reason == v1alpha1.ReasonCorrectSpec || step.Reason == v1alpha1.ReasonAwaitNewPath:
		return nil, nil, errors.New("the next step is no patch: " + step.Summary)
	case hold != "" && !force:
		return nil, nil, errors.New(hold + ", or pass --force if `zonegate check --resolve` passes through the new load balancers")
	}
	patch, err := mover.PatchStep(c.Addressing(), step)
	return patch, step, err
}

// mayRestart reports whether a patch concerns what brokers advertise. step is nil for the whole patch.
func mayRestart(step *topology.MoveStep) bool {
	return step == nil || step.Reason == v1alpha1.ReasonReaddressBrokers || step.Reason == v1alpha1.ReasonRemoveOldIngress
}

// checkOf says how the user knows that a step has worked.
func checkOf(step *topology.MoveStep, cluster *v1alpha1.KafkaCluster) string {
	check := fmt.Sprintf("`zonegate check %s -n %s`", cluster.Name, cluster.Namespace)
	switch step.Reason {
	case v1alpha1.ReasonAdmitEnvoy:
		return "the condition BrokersReachable becomes True."
	case v1alpha1.ReasonReaddressBrokers:
		return "once the brokers have restarted, " + check + " passes for every broker."
	case v1alpha1.ReasonRemoveOldIngress:
		return check + " passes from every network, before and after. A deleted load balancer does not get its address back."
	}
	return "after the TTL, " + check + " says that these names lead to a group, and passes for their brokers. It fails for each " +
		"name that the source still has."
}
