package resolver

import (
	"slices"
)

// A FailureClass says why the attempt before this one failed.
type FailureClass string

// QuotaExceeded is the one class that moves to another provider.
const QuotaExceeded FailureClass = "quota-exceeded"

// FailureClasses gives the valid classes.
func FailureClasses() []FailureClass {
	return []FailureClass{QuotaExceeded, "classify-handoff-bug", "unknown-failure"}
}

// An Invocation is one spawn of an agent.
type Invocation struct {
	Agent   Agent
	Runtime Runtime
	// Ladder holds the levels that the runtime tells apart. Empty means all of them.
	Ladder Ladder

	Effort   Sourced[Effort] // the override, which is final
	FastMode Sourced[bool]   // the override
	Attempt  *int            // from 0; nil leaves dynamic routing out
	Failure  FailureClass
	// Retries lets so many attempts rise, whatever dynamic_routing allows.
	Retries int
}

// An Execution is how an invocation should run.
type Execution struct {
	// Effort has not had the ceiling applied to it.
	Effort   Sourced[Effort]
	FastMode Sourced[bool]
	Model    ModelChoice
	// Routed says that dynamic routing chose the model.
	Routed bool
	// Escalation is set when the invocation names a failure class.
	Escalation *Escalation
}

// An Escalation is the invocation's place on the provider ladder.
type Escalation struct {
	Class     FailureClass `json:"class"`
	From      Model        `json:"from"`
	To        Model        `json:"to"`
	Escalated bool         `json:"escalated"`
	Exhausted bool         `json:"exhausted"`
	Attempted []Model      `json:"attempted"`
	Index     int          `json:"index"`
}

// MaxEscalations gives how many steps failed attempts may rise: 0 with routing off.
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

// Execution resolves an invocation. Failed attempts raise the effort first, and
// the model only with the steps that are left.
func (c *Config) Execution(call Invocation) Execution {
	result := Execution{
		Effort:   firstSet(call.Effort, c.Effort(call.Agent)),
		FastMode: firstSet(call.FastMode, c.FastMode(call.Agent)),
		Model:    c.Model(call.Agent, call.Runtime),
	}
	attempt, ordinary := 0, result.Model.Sourced
	if call.Attempt != nil {
		attempt = max(*call.Attempt, 0)
		steps := min(attempt, max(call.Retries, c.MaxEscalations()))
		if !call.Effort.IsSet() {
			result.Effort, steps = c.raise(result.Effort, call.Ladder, steps)
		}
		result.route(c.routedModel(call, steps))
	}
	if call.Failure != "" {
		first := firstSet(c.routedModel(call, 0), ordinary).Value
		result.Escalation = c.providerEscalation(call.Failure, first, attempt)
		if result.Escalation.Escalated {
			result.route(Sourced[Model]{result.Escalation.To, c.models.routing.providers.Source})
		}
	}
	return result
}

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

func (c *Config) routedModel(call Invocation, steps int) Sourced[Model] {
	routing := &c.models.routing
	rank := slices.Index(Tiers(), c.Tier(call.Agent).Value)
	isChosen := c.namedModel(call.Agent, call.Runtime).IsSet() || c.models.policy.present && call.Runtime != aliasRuntime
	if !routing.enabled.Value || rank < 0 || isChosen {
		return Sourced[Model]{}
	}
	return routing.tierModels[Tiers()[rank+min(steps, len(Tiers())-1-rank)]]
}

func (c *Config) providerEscalation(class FailureClass, first Model, attempt int) *Escalation {
	e := &Escalation{Class: class, From: first, To: first, Attempted: []Model{first}}
	ladder := c.models.routing.providers.Value
	if class != QuotaExceeded || !c.escalates() || len(ladder) == 0 {
		return e
	}
	last := min(c.MaxEscalations(), len(ladder))
	e.Index = min(attempt, last)
	e.Exhausted = attempt > last || last == 0
	e.Attempted = append(e.Attempted, ladder[:e.Index]...)
	e.To = e.Attempted[e.Index]
	e.Escalated = e.Index > 0
	return e
}
