package decide

import (
	"cmp"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A Run is the occasion on which we start the host as the agent ourselves, with the effort as an argument.
type Run struct {
	// Override, if it is set, replaces the cascade. Its source is a flag, so the ceiling does not lower it.
	Override resolver.Sourced[resolver.Effort]
	// Model, if it is not empty, replaces the model from the config, from routing and from the file.
	Model resolver.Model
	// Attempt counts from 0. Nil leaves dynamic routing out.
	Attempt *int
	// Retries is how many attempts may raise the effort, whatever dynamic routing allows.
	Retries int
	// HostArgs are the user's own arguments for the host.
	HostArgs []string
}

func (r Run) decide(e evaluation) Decision {
	model := cmp.Or(r.Model, host.ChosenModel(e.Host, e.Config, e.agent.Spec).Value, e.agent.File.Model)
	call := resolver.Invocation{
		Agent:   e.agent.Spec,
		Runtime: e.Host.ID,
		Ladder:  e.Host.DistinctLevels(e.Config, model),
		Effort:  r.Override,
		Attempt: r.Attempt,
		Retries: r.Retries,
	}
	var d Decision
	followsSession := !r.Override.IsSet() && !e.wantedLevel(e.Config).IsSet() && e.agent.Spec.Effort == ""
	isRetry := r.Attempt != nil && *r.Attempt > 0
	if followsSession && isRetry {
		// The session's level is not known, so the first retry takes the cascade's, and later ones rise from there.
		call.Attempt = new(*r.Attempt - 1)
	} else if followsSession {
		call.Effort.Value = resolver.Inherit
		call.Effort.Source.Kind = resolver.BuiltInRule
		d.State = LeftAlone
	}
	d.Execution = e.Config.Execution(call)
	d.Model = Model{Written: e.agent.File.Model, Sent: model}
	if d.Execution.Routed && r.Model == "" {
		d.Model.Wanted = e.modelOnHost(d.Execution.Model.Value)
	}
	if d.Model.Wanted != "" && e.Host.AcceptsShared(e.Config, d.Model.Wanted) {
		d.Model.Sent = d.Model.Wanted
	}
	if d.Model.Sent.IsInherit() {
		d.Model.Sent = ""
	}
	level := d.Execution.Effort
	if level.Value == resolver.Inherit && !r.Override.IsSet() {
		level.Source.File = "" // capSession holds it to the ceiling, whichever config it is from
		if capped, ok := e.capSession(d.Model.Sent, r.HostArgs); ok {
			level = capped
			d.State = ""
		}
	}
	d.Effort = e.fit(e.Config, level, d.Model.Sent)
	if d.Effort.Wanted.Level == resolver.Inherit {
		d.Effort.Source = d.Execution.Effort.Source
	}
	return d
}

// capSession returns the ceiling, if a new session on the model would start above it. If that level is not known, it is
// taken to be high, which is the usual default. A level in the user's arguments stays.
func (e evaluation) capSession(model resolver.Model, args []string) (resolver.Sourced[resolver.Effort], bool) {
	ceiling := e.Config.Ceiling()
	session := e.Settings.SessionLevel(model, args...)
	return ceiling.Sourced, session.Source.Kind != resolver.Flag && !ceiling.Allows(cmp.Or(session.Value, resolver.High))
}

// modelOnHost translates the alias of a model tier, such as sonnet, for a host that does not know it.
func (e evaluation) modelOnHost(model resolver.Model) resolver.Model {
	own := e.Config.RuntimeModel(e.Host.ID, resolver.Model(strings.ToLower(string(model))))
	if own.IsSet() && !e.Host.AcceptsShared(e.Config, model) {
		return own.Value
	}
	return model
}
