package decide

import (
	"cmp"

	"gsd-install/resolver"
)

// A Query is the occasion of an orchestrator's question, in gsd-core's terms. The orchestrator passes the answer to the
// host itself, so every agent gets a level from the whole cascade, even one that is otherwise left alone.
type Query struct {
	// Override and FastMode, if they are set, replace the cascade. The ceiling does not lower a level from a flag.
	Override resolver.Sourced[resolver.Effort]
	FastMode resolver.Sourced[bool]
	// Attempt counts from 0. Nil leaves dynamic routing out.
	Attempt *int
	// Failure is why the previous attempt failed, if the orchestrator says.
	Failure resolver.FailureClass
}

func (q Query) decide(e evaluation) Decision {
	d := e.newFile(e.Config)
	if e.agent.Path != "" {
		// The host will run the model in the file, whatever an install would write there.
		d.Model.Written = cmp.Or(d.Setup.Chosen, e.agent.File.Model)
	}
	d.Execution = e.Config.Execution(resolver.Invocation{
		Agent:    e.agent.Spec,
		Runtime:  e.Host.ID,
		Ladder:   e.Host.DistinctLevels(e.Config, d.Model.Written),
		Effort:   q.Override,
		FastMode: q.FastMode,
		Attempt:  q.Attempt,
		Failure:  q.Failure,
	})
	d.Effort = e.fit(e.Config, d.Execution.Effort, d.Model.Written)
	return d
}
