package v1alpha1

// Condition types. Ready, Reconciling and Stalled follow kstatus.
const (
	ConditionReady       = "Ready"
	ConditionReconciling = "Reconciling"
	ConditionStalled     = "Stalled"
	ConditionZoneAligned = "ZoneAligned"
	ConditionAdvertised  = "Advertised"
	ConditionAccepted    = "Accepted"

	ConditionBrokersReachable = "BrokersReachable"
	ConditionRecordsPickedUp  = "RecordsPickedUp"
	ConditionServedByOwnFleet = "ServedByOwnFleet"
	ConditionOutOfService     = "OutOfService"
	ConditionMovedIn          = "MovedIn"
)

// Reasons of Ready, Reconciling and Stalled on a KafkaCluster.
const (
	ReasonServing              = "Serving"
	ReasonApplying             = "Applying"
	ReasonApplyFailed          = "ApplyFailed"
	ReasonNoFleet              = "NoFleet"
	ReasonFleetNotReady        = "FleetNotReady"
	ReasonAwaitingLoadBalancer = "AwaitingLoadBalancer"
	ReasonConfigPending        = "ConfigPending"
	ReasonConfigRejected       = "ConfigRejected"
	ReasonSecretMissing        = "SecretMissing"
	ReasonInvalidSpec          = "InvalidSpec"
	ReasonNameTaken            = "NameTaken"
	ReasonObjectRefused        = "ObjectRefused"
	ReasonSourceUnavailable    = "SourceUnavailable"
	ReasonSuspended            = "Suspended"
)

// Reasons of BrokersReachable.
const (
	ReasonReachable          = "Reachable"
	ReasonNoBrokerPod        = "NoBrokerPod"
	ReasonBrokerNotAnswering = "BrokerNotAnswering"
	ReasonEnvoyUnreadable    = "EnvoyUnreadable"
	ReasonNotChecked         = "NotChecked"
)

// Reasons of ServedByOwnFleet. Those of OutOfService are the phases of maintenance.
const (
	ReasonOwnFleets            = "OwnFleets"
	ReasonFailedOver           = "FailedOver"
	ReasonInMaintenance        = "InMaintenance"
	ReasonConnectionsOnStandby = "ConnectionsOnStandby"
)

// Reasons of ZoneAligned.
const (
	ReasonServedByStandby = "ServedByStandby"
	ReasonAligned         = "Aligned"
	ReasonGroupSpansZones = "GroupSpansZones"
	ReasonFleetElsewhere  = "FleetElsewhere"
	ReasonSharedFleet     = "SharedFleet"
	ReasonZoneUnknown     = "ZoneUnknown"
	ReasonNodesUnreadable = "NodesUnreadable"

	ReasonLoadBalancerCrossesZones = "LoadBalancerCrossesZones"
)

// Reasons of Advertised.
const (
	ReasonSourceAgrees  = "SourceAgrees"
	ReasonSourceDiffers = "SourceDiffers"

	ReasonCertificateLacksName = "CertificateLacksName"
	ReasonSourceIngressRemains = "SourceIngressRemains"
)

// Reasons of MovedIn. Each is the step that comes next, and they come in this order.
// AwaitNewPath also stands in for each step after AdmitEnvoy while BrokersReachable is not True.
const (
	ReasonCorrectSpec      = "CorrectSpec"
	ReasonAwaitNewPath     = "AwaitNewPath"
	ReasonAdmitEnvoy       = "AdmitEnvoy"
	ReasonReaddressBrokers = "ReaddressBrokers"
	ReasonHandOverOneName  = "HandOverOneName"
	ReasonHandOverNames    = "HandOverNames"
	ReasonRemoveOldIngress = "RemoveOldIngress"
)

// Reasons of Accepted and Ready on a DNSPolicy.
const (
	ReasonAccepted            = "Accepted"
	ReasonConflicted          = "Conflicted"
	ReasonTargetNotFound      = "TargetNotFound"
	ReasonInvalid             = "Invalid"
	ReasonPublished           = "Published"
	ReasonNoHealthyGroup      = "NoHealthyGroup"
	ReasonProviderUnavailable = "ProviderUnavailable"
	ReasonAwaitingProvider    = "AwaitingProvider"
	ReasonProviderFailed      = "ProviderFailed"
)

// Reasons of RecordsPickedUp.
const (
	ReasonPickedUp       = "PickedUp"
	ReasonAwaitingPickUp = "AwaitingPickUp"
	ReasonNotPickedUp    = "NotPickedUp"
	ReasonNotReported    = "NotReported"
	ReasonNamesClaimed   = "NamesClaimed"
)
