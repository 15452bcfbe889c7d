package resolver

import (
	"slices"
)

// A FailureClass says why the attempt before this one failed.
type FailureClass string

// QuotaExceeded is the only class of failure after which a retry moves to another provider.
const QuotaExceeded FailureClass = "quota-exceeded"

// FailureClasses returns the valid classes.
func FailureClasses() []FailureClass {
	return []FailureClass{QuotaExceeded, "classify-handoff-bug", "unknown-failure"}
}

// An Invocation is one spawn of an agent.
type Invocation struct {
	Agent   Agent
	Runtime Runtime
	// Ladder has the levels that the runtime supports. An empty ladder means all levels.
	Ladder Ladder

	// Effort and FastMode override the config if they are set. Failed attempts do not raise such an effort.
	Effort   Sourced[Effort]
	FastMode Sourced[bool]
	// Attempt counts from 0. If it is nil, dynamic_routing raises nothing.
	Attempt *int
	// Failure is why the previous attempt failed, if that is known.
	Failure FailureClass
	// Retries is the number of steps that failed attempts may rise, even if dynamic_routing allows fewer.
	Retries int
}

// An Execution is how an invocation should run.
type Execution struct {
	// Effort has not had the ceiling applied to it.
	Effort   Sourced[Effort]
	FastMode Sourced[bool]
	Model    ModelChoice
	// Routed reports whether dynamic routing chose the model.
	Routed bool
	// Escalation is set when the invocation names a failure class.
	Escalation *Escalation
}

// An Escalation says how far an invocation has moved through the models of dynamic_routing.provider_escalation.
type Escalation struct {
	Class     FailureClass `json:"class"`
	From      Model        `json:"from"`
	To        Model        `json:"to"`
	Escalated bool         `json:"escalated"`
	Exhausted bool         `json:"exhausted"`
	Attempted []Model      `json:"attempted"`
	Index     int          `json:"index"`
}

// MaxEscalations returns the number of steps that dynamic_routing lets failed attempts rise. It returns 0 if routing or
// escalation is off.
func (c *Config) MaxEscalations() int {
	if !c.escalates() {
		return 0
	}
	return c.models.routing.maxEscalations.or(1)
}

func (c *Config) escalates() bool {
	routing := &c.models.routing
	return routing.enabled.Value && routing.escalateOnFailure.or(true)
}

// Execution returns how the invocation should run. Each failed attempt is one step. The steps raise the effort first,
// and only those that are left over raise the model.
func (c *Config) Execution(call Invocation) Execution {
	result := Execution{
		Effort:   firstSet(call.Effort, c.Effort(call.Agent)),
		FastMode: firstSet(call.FastMode, c.FastMode(call.Agent)),
		Model:    c.Model(call.Agent, call.Runtime),
	}
	unroutedModel := result.Model.Sourced
	attempt := 0
	if call.Attempt != nil {
		attempt = max(*call.Attempt, 0)
		steps := min(attempt, max(call.Retries, c.MaxEscalations()))
		if !call.Effort.IsSet() {
			result.Effort, steps = c.raise(result.Effort, call.Ladder, steps)
		}
		result.route(c.routedModel(call, steps))
	}
	if call.Failure != "" {
		first := firstSet(c.routedModel(call, 0), unroutedModel).Value
		result.Escalation = c.providerEscalation(call.Failure, first, attempt)
		if result.Escalation.Escalated {
			result.route(Sourced[Model]{result.Escalation.To, c.models.routing.providers.Source})
		}
	}
	return result
}

// route replaces the model with one that dynamic routing chose. It does nothing if model is unset.
func (e *Execution) route(model Sourced[Model]) {
	if model.IsSet() {
		e.Model = ModelChoice{Sourced: model}
		e.Routed = true
	}
}

// raise moves up the ladder by one level for each step, as far as the ceiling allows. It also returns the steps that
// it could not use.
func (c *Config) raise(effort Sourced[Effort], ladder Ladder, steps int) (Sourced[Effort], int) {
	if len(ladder) == 0 {
		ladder = Levels()
	}
	base := effort.Value
	for ; steps > 0; steps-- {
		next, ok := ladder.above(effort.Value)
		if !ok || !c.Ceiling().Allows(next) {
			break
		}
		effort.Value = next
		effort.Source.RaisedFrom = base
		effort.Source.RaisedByRouting = c.escalates()
	}
	return effort, steps
}

// routedModel returns the model of dynamic_routing.tier_models for the tier that is steps above the agent's own. The
// result is unset if routing is off, the agent has no tier, or another key has chosen its model.
func (c *Config) routedModel(call Invocation, steps int) Sourced[Model] {
	routing := &c.models.routing
	tiers := Tiers()
	rank := slices.Index(tiers, c.Tier(call.Agent).Value)
	isChosenByName := c.namedModel(call.Agent, call.Runtime).IsSet()
	isChosenByPolicy := c.models.policy.present && call.Runtime != aliasRuntime
	if !routing.enabled.Value || rank < 0 || isChosenByName || isChosenByPolicy {
		return Sourced[Model]{}
	}
	tiersAbove := len(tiers) - 1 - rank
	return routing.tierModels[tiers[rank+min(steps, tiersAbove)]]
}

// providerEscalation returns the model that an attempt uses after a failure of the class. first is the model of attempt
// 0.
func (c *Config) providerEscalation(class FailureClass, first Model, attempt int) *Escalation {
	e := &Escalation{Class: class, From: first, To: first, Attempted: []Model{first}}
	fallbacks := c.models.routing.providers.Value
	if class != QuotaExceeded || !c.escalates() || len(fallbacks) == 0 {
		return e
	}
	last := min(c.MaxEscalations(), len(fallbacks))
	e.Index = min(attempt, last)
	e.Exhausted = attempt > last || last == 0
	e.Attempted = append(e.Attempted, fallbacks[:e.Index]...)
	e.To = e.Attempted[e.Index]
	e.Escalated = e.Index > 0
	return e
}
