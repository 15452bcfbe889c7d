package decide

import (
	"cmp"
	"strings"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// A Run is our own start of the host as the agent, with the effort as an argument.
type Run struct {
	// Override is final, if it is set.
	Override resolver.Sourced[resolver.Effort]
	// Model is final too, if it is given.
	Model resolver.Model
	// Attempt counts from 0. Nil leaves dynamic routing out.
	Attempt *int
	// Retries lets so many attempts rise, whatever dynamic routing allows.
	Retries int
}

func (r Run) decide(s subject) Decision {
	config := s.policy.InForce
	model := cmp.Or(r.Model, hostdef.ChosenModel(s.host.Host, config, s.agent.Agent).Value, s.agent.File.Model)
	call := resolver.Invocation{
		Agent:   s.agent.Agent,
		Runtime: s.host.ID,
		Ladder:  s.host.Rungs(config, model),
		Effort:  r.Override,
		Attempt: r.Attempt,
		Retries: r.Retries,
	}
	hasNoLevel := !r.Override.IsSet() && !s.wantedLevel(config).IsSet() && s.agent.Effort == ""
	switch {
	case !hasNoLevel:
	case r.Attempt == nil || *r.Attempt == 0:
		call.Effort = resolver.Sourced[resolver.Effort]{
			Value:  resolver.Inherit,
			Source: resolver.Source{Key: string(LeftAlone)},
		}
	default:
		// The session's level is not known, so the first retry takes the cascade's, and later ones rise from there.
		call.Attempt = new(*r.Attempt - 1)
	}
	d := Decision{Execution: config.Execution(call), Model: Model{Written: s.agent.File.Model, Sent: model}}
	if d.Execution.Routed && r.Model == "" {
		d.Model.Wanted = s.inHostsWords(d.Execution.Model.Value)
	}
	if d.Model.Wanted != "" && s.host.Suits(d.Model.Wanted) {
		d.Model.Sent = d.Model.Wanted
	}
	if d.Model.Sent.IsInherit() {
		d.Model.Sent = ""
	}
	d.Effort = s.fit(config, d.Execution.Effort, d.Model.Sent)
	if call.Effort != r.Override {
		d.State = LeftAlone
	}
	return d
}

// inHostsWords gives the host's own model for the alias of a model tier that it does not know.
func (s subject) inHostsWords(model resolver.Model) resolver.Model {
	own := s.policy.InForce.RuntimeModel(s.host.ID, resolver.Model(strings.ToLower(string(model))))
	if own.IsSet() && !s.host.Suits(model) {
		return own.Value
	}
	return model
}

// A Query is an orchestrator's question, in gsd-core's terms. It is about to pass the answer itself, so every agent
// gets a level from the whole cascade, even one that is otherwise left alone.
type Query struct {
	Override resolver.Sourced[resolver.Effort]
	FastMode resolver.Sourced[bool]
	Attempt  *int
	Failure  resolver.FailureClass
}

func (q Query) decide(s subject) Decision {
	config := s.policy.InForce
	d := s.newFile(config)
	if s.agent.Path != "" {
		// That is what the host will run, whatever an install would pin.
		d.Model.Written = cmp.Or(d.Setup.Chosen, s.agent.File.Model)
	}
	d.Execution = config.Execution(resolver.Invocation{
		Agent:    s.agent.Agent,
		Runtime:  s.host.ID,
		Ladder:   s.host.Rungs(config, d.Model.Written),
		Effort:   q.Override,
		FastMode: q.FastMode,
		Attempt:  q.Attempt,
		Failure:  q.Failure,
	})
	d.Effort = s.fit(config, d.Execution.Effort, d.Model.Written)
	return d
}
