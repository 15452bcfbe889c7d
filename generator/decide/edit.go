package decide

import (
	"cmp"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// An Edit is the occasion of bringing a file up to date after one edit of the config. The Decider has the new config.
//
// Unlike a File, it applies only what the edit changed. A file may have another value than its config gives: someone
// changed it, it was shaped by another project, or it was never synced. Such a value stays until the user names another
// or the config comes to ask for less, and it comes back when that choice is taken away.
type Edit struct {
	// Before is the config without the edit.
	Before *resolver.Config
	// Chosen are the keys that the edit has given a value.
	Chosen []resolver.Source
	// IsUnsetByName reports whether the edit removes keys that name the agent. They may be gone already: a command in
	// another project can remove them from the home config, and cannot reach this project's files.
	IsUnsetByName bool
}

// Displaced are the values that an edit has replaced in a file, and that the config would not give back.
type Displaced struct {
	Effort Substitute `json:"effort,omitzero"`
	Model  Substitute `json:"model,omitzero"`
}

// A Substitute is a value that a file had in place of the config's. The zero value is no substitute.
type Substitute struct {
	// Value is empty if the file had no effort, or had its author's model.
	Value string `json:"value,omitempty"`
	// InsteadOf describes what the config gave at the time. Value applies whenever the config gives that again.
	InsteadOf string `json:"instead_of"`
	// Ceiling and Model are what an effort was found under. It is fitted again only if one of them has changed.
	Ceiling resolver.Effort `json:"ceiling,omitempty"`
	Model   resolver.Model  `json:"model,omitempty"`
}

// describe returns a value and its source as a text to compare. It has no path, so it is the same on every machine.
func describe[T ~string](value resolver.Sourced[T]) string {
	if !value.IsSet() {
		return "nothing"
	}
	return string(value.Value) + " from " + value.Source.Name()
}

func (at Edit) decide(e evaluation) Decision {
	earlier := e.Decider
	earlier.Config = at.Before
	edit := fileEdit{
		evaluation:    e,
		chosen:        at.Chosen,
		isUnsetByName: at.IsUnsetByName,
		before:        earlier.ConfigForFile(e.agent),
		after:         e.ConfigForFile(e.agent),
	}
	var d Decision
	d.Model, d.Displaced.Model = edit.model()
	d.Effort, d.Displaced.Effort = edit.effort(d.Model)
	return d
}

// A fileEdit is an evaluation with the config that shapes the file, as it was before and after an edit.
type fileEdit struct {
	evaluation
	before, after *resolver.Config
	chosen        []resolver.Source
	isUnsetByName bool
}

// ourModel returns the model that we have put in the file, or "" if it has its author's.
func (e fileEdit) ourModel() resolver.Model {
	if e.agent.hasOurModel() {
		return e.agent.ModelInFile
	}
	return ""
}

// modelUnder returns the decision for a file that gets our model, or its author's if that is empty.
func (e fileEdit) modelUnder(ours resolver.Model) Model {
	if ours == "" {
		return e.modelInFileFor(resolver.Sourced[resolver.Model]{})
	}
	return e.modelInFileFor(resolver.Sourced[resolver.Model]{Value: ours, Source: resolver.Source{Key: "model"}})
}

// model returns the model that the file should have, and the substitute to record.
func (e fileEdit) model() (Model, Substitute) {
	was := host.ChosenModel(e.Host, e.before, e.agent.Spec)
	now := host.ChosenModel(e.Host, e.after, e.agent.Spec)
	kept := e.agent.Displaced.Model
	if cmp.Or(was.Value, e.agent.Original.Model) != e.agent.ModelInFile {
		kept = Substitute{Value: string(e.ourModel()), InsteadOf: describe(was)}
	}
	switch {
	case e.isLeftOver():
		return e.modelUnder(""), Substitute{}
	case kept.InsteadOf != describe(now):
		return e.modelInFileFor(now), kept
	case slices.Contains(e.chosen, now.Source):
		return e.modelInFileFor(now), Substitute{}
	}
	return e.modelUnder(resolver.Model(kept.Value)), Substitute{}
}

// level returns the config's level for the agent, before any ceiling.
func (e fileEdit) level(config *resolver.Config) resolver.Sourced[resolver.Effort] {
	if e.agent.Ownership.TakesBuiltInRules() {
		return config.Effort(e.agent.Spec)
	}
	return e.configuredLevel(config)
}

// effort returns the effort that the file should have on the model, and the substitute to record.
func (e fileEdit) effort(model Model) (Effort, Substitute) {
	was, now := describe(e.level(e.before)), describe(e.level(e.after))
	wanted := e.effortInFileOn(e.after, model)
	kept := e.substituteBefore()
	isChosen := slices.Contains(e.chosen, e.level(e.after).Source)
	switch {
	case isChosen && kept.InsteadOf == now:
		return wanted, Substitute{}
	case isChosen:
		return wanted, kept
	case kept.InsteadOf != now && e.isReleased(), e.isLeftOver():
		kept = Substitute{Value: e.agent.Original.Effort, InsteadOf: now, Model: e.agent.Original.Model}
	case kept.InsteadOf == was && !wanted.KeepsOriginal && e.mayRaiseTo(wanted):
		kept.InsteadOf = now
	}
	effort := e.effortUnder(e.after, model, kept)
	// Once the file has the value again, the next edit can see that for itself. It cannot if a ceiling or a model happens
	// to bring the config's level down to the same value.
	hasValue := kept.InsteadOf == now && string(effort.Wanted.Written) == kept.Value
	seemsInStep := wanted.Wanted.Written == effort.Wanted.Written && !wanted.KeepsOriginal &&
		cmp.Or(wanted.Wanted.Written, resolver.Inherit) != e.level(e.after).Value
	if hasValue && !seemsInStep {
		return effort, Substitute{}
	}
	return effort, kept
}

// substituteBefore returns the substitute for the effort that the file has now, if the config before the edit does not
// account for it. Otherwise it returns the one that an earlier edit recorded, if any.
func (e fileEdit) substituteBefore() Substitute {
	recorded := e.agent.Displaced.Effort
	model := e.modelUnder(e.ourModel())
	expected := e.effortUnder(e.before, model, recorded).Wanted.Written
	// Without this, the agent would later seem to have been adopted only because the config named it.
	becomesNamed := e.followsNames() && !e.isNamedBy(e.before) && e.isNamedBy(e.after) && e.level(e.before).IsSet()
	if strings.EqualFold(string(expected), e.agent.File.Effort) && !becomesNamed {
		return recorded
	}
	return Substitute{
		Value:     e.agent.File.Effort,
		InsteadOf: describe(e.level(e.before)),
		Ceiling:   e.before.Ceiling().Value,
		Model:     model.Written,
	}
}

// followsNames reports whether the agent is one that we adopt when a config names it.
func (e fileEdit) followsNames() bool { return e.agent.Ownership == Adopted && !e.agent.IsFromGSDCore }

func (e fileEdit) isNamedBy(config *resolver.Config) bool {
	return config.Names(e.agent.Spec, e.Host.ID)
}

// isReleased reports whether the edit removes the last key that names a hand-written agent. A default or a tier is no
// reason to hold on to it.
func (e fileEdit) isReleased() bool {
	return e.followsNames() && e.isNamedBy(e.before) && !e.isNamedBy(e.after)
}

// isLeftOver reports whether the user unsets a hand-written agent whose keys have already left the config.
func (e fileEdit) isLeftOver() bool {
	return e.isUnsetByName && e.followsNames() && !e.isNamedBy(e.before) && !e.isNamedBy(e.after)
}

// mayRaiseTo reports whether the effort could be above the one in the file.
func (e fileEdit) mayRaiseTo(effort Effort) bool {
	current := e.levelIn(e.agent.File.Effort)
	return effort.Wanted.Written == "" || effort.Wanted.Level.Rank() > current.Rank()
}

// levelIn returns the level that the effort in a file stands for.
func (d Decider) levelIn(written string) resolver.Effort {
	return resolver.Agent{Effort: d.Host.ReadLevel(written)}.OwnEffort().Value
}

// effortUnder is like effortInFileOn, but returns the substitute if that stands for what the config gives.
func (e fileEdit) effortUnder(config *resolver.Config, model Model, kept Substitute) Effort {
	if kept.InsteadOf != describe(e.level(config)) {
		return e.effortInFileOn(config, model)
	}
	level := e.levelIn(kept.Value)
	effort := Effort{Wanted: host.Fit{
		Requested: cmp.Or(level, resolver.Inherit),
		Level:     cmp.Or(level, resolver.Inherit),
		Written:   resolver.Effort(kept.Value),
	}}
	isUnderNewCeiling := config.Ceiling().Value != kept.Ceiling && !config.Ceiling().Allows(level)
	if level.Rank() >= 0 && (isUnderNewCeiling || model.Written != kept.Model) {
		own := resolver.Sourced[resolver.Effort]{Value: level, Source: resolver.Source{Kind: resolver.OwnEffort}}
		if fitted := e.fit(config, own, model.Written); fitted.Wanted.Written != "" && fitted.Wanted.Written != level {
			effort = fitted
		}
	}
	effort.KeepsOriginal = e.agent.Ownership != Installed && string(effort.Wanted.Written) == e.agent.Original.Effort
	return effort
}

// IsChosenBy reports whether the edit has set the key that the agent's file gets its level or its model from.
func (d Decider) IsChosenBy(edit Edit, agent AgentFacts) bool {
	config := d.ConfigForFile(agent)
	return slices.Contains(edit.Chosen, config.ConfiguredEffort(agent.Spec).Source) ||
		slices.Contains(edit.Chosen, host.ChosenModel(d.Host, config, agent.Spec).Source)
}
