package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/verify"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A leveller works out what the host would make of the levels of one agent.
type leveller struct {
	agents.View
	agent inventory.HostAgent
}

// chooseLevels sets the level that the agent runs at today, and the ladders to try.
func (t *Tuning) chooseLevels(ws *workspace.Workspace, request Request) error {
	l := leveller{agents.ViewOf(ws, t.Host), t.agent}
	current := l.Outcome(t.agent)
	if current.State == decide.Unreadable {
		return fmt.Errorf("%s: %s", t.agent.Path, current.Summary())
	}
	t.findToday(ws, l, current)
	top := t.Today.Effort
	if top == resolver.Inherit {
		top = cmp.Or(t.SessionEffort, resolver.High)
	}
	efforts := slices.Clone(request.Efforts)
	if len(efforts) == 0 {
		efforts = slices.DeleteFunc(
			resolver.Levels(),
			func(effort resolver.Effort) bool { return effort.Rank() > top.Rank() },
		)
	}
	slices.SortFunc(efforts, func(a, b resolver.Effort) int { return b.Rank() - a.Rank() })
	for i, model := range append([]resolver.Model{t.Today.Model}, request.Models...) {
		if i > 0 && model != t.Today.Model && !host.KnowsModel(l.Settings.HostFor(""), model) {
			return edit.UnknownModelError(ws.Config, model, []*host.Host{t.Host}, "")
		}
		var ladder []Level
		for _, effort := range efforts {
			level := l.sentLevel(effort, model)
			isTopKnown := t.SessionEffort != "" || len(request.Efforts) == 0
			isToday := level == t.Today || level == Level{top, t.Today.Model} && isTopKnown
			if !isToday && !slices.Contains(slices.Concat(t.Levels(), ladder), level) {
				ladder = append(ladder, level)
			}
		}
		t.Ladders = append(t.Ladders, ladder)
	}
	return t.dropLevels(ws, l.whyOverridden)
}

// findToday sets the level that the agent runs at today, and notes what of that comes from the session.
func (t *Tuning) findToday(ws *workspace.Workspace, l leveller, current agents.Outcome) {
	if current.Model.ByLive && t.Named.Model == current.Model.Wanted {
		t.Named.Model = "" // live named it
	}
	t.Today = l.sentLevel(
		cmp.Or(t.Named.Effort, current.Effort.Sent, resolver.Inherit), cmp.Or(t.Named.Model, current.Model.Sent))
	if t.IsJudged {
		ranOn := commonest(t.Tasks, func(s *pastSpawn) resolver.Model { return s.RanOn })
		runsOn := cmp.Or(l.Settings.Model(l.spawnAt(t.Today)), t.Host.UsualModel())
		if ranOn != "" && !host.IsModel(t.Host, runsOn, ranOn) {
			ws.Warn(fmt.Sprintf("most of these spawns ran on %s, but today's level is tried on %s, as your settings now say",
				ranOn, runsOn))
		}
	}
	if t.Today.Effort == resolver.Inherit {
		session := l.Settings.SessionLevel(t.Today.Model)
		t.SessionEffort = session.Value
		if session.IsSet() {
			t.inherited = append(t.inherited, "effort: "+string(session.Value))
		}
	}
	if chosen := l.Settings.Rules.Model(l.spawnAt(t.Today)); chosen.IsSet() && t.Today.Model == "" {
		t.inherited = append(t.inherited, "model: "+string(chosen.Value))
	}
}

// sentLevel returns the level that the host would really send, so that no two levels are the same to their model.
func (l leveller) sentLevel(effort resolver.Effort, model resolver.Model) Level {
	d := l.Decider.Decide(l.agent.Facts(), decide.Run{Override: resolver.FromFlag(effort, "--levels"), Model: model})
	runsOn := l.Settings.Model(l.spawnAt(Level{Model: d.Model.Sent}))
	sent := l.Settings.HostFor(runsOn).Sent(d.Effort.Wanted.Level, runsOn)
	return Level{Effort: cmp.Or(sent, resolver.Inherit), Model: d.Model.Sent}
}

func (l leveller) spawnAt(level Level) host.Spawn {
	return host.Spawn{
		Name: l.agent.Name, BuiltIn: l.agent.Origin == inventory.BuiltIn, Effort: level.Effort, Model: level.Model,
	}
}

// whyOverridden returns the setting that would keep the level from the agent, or "" if there is none.
func (l leveller) whyOverridden(level Level) string {
	spawn := l.spawnAt(level)
	setting := l.Settings.Request(l.Decider.Config, spawn).Override
	if level.Effort == resolver.Inherit {
		setting = resolver.Source{}
	}
	if level.Model != "" && level.Model != l.Outcome(l.agent).Model.Sent {
		setting = cmp.Or(setting, l.Settings.ModelBlockedBy(spawn))
	}
	if !setting.IsSet() {
		return ""
	}
	return setting.String() + " overrides it"
}

// dropLevels drops each level for which why gives a cause, with a warning. It returns an error if none is left.
func (t *Tuning) dropLevels(ws *workspace.Workspace, why func(Level) string) error {
	var causes []error
	for i, ladder := range t.Ladders {
		t.Ladders[i] = slices.DeleteFunc(ladder, func(level Level) bool {
			cause := why(level)
			if cause != "" {
				causes = append(causes, fmt.Errorf("%s is not tried, because %s", level, cause))
			}
			return cause != ""
		})
	}
	if len(t.Levels()) == 1 {
		const none = "there is no level to try beside today's, which is %s; --models can name a cheaper model"
		return errors.Join(append(causes, fmt.Errorf(none, t.Today))...)
	}
	for _, cause := range causes {
		ws.Warn(cause.Error())
	}
	return nil
}

// String returns the level for a message.
func (l Level) String() string {
	effort := string(l.Effort)
	if l.Effort == resolver.Inherit {
		effort = "the session's level"
	}
	if l.Model == "" {
		return effort
	}
	return effort + " on " + string(l.Model)
}

// Rehearse starts the host at each level against a recorder, at no cost. It drops each level that does not arrive, or
// that sends what another does. It returns an error if today's level cannot start, or if a model has no price.
func (t *Tuning) Rehearse(ctx context.Context, ws *workspace.Workspace) error {
	if why := ws.Snapshot(t.Host).Settings.Unprovable; why != "" {
		ws.Warn("the levels are not rehearsed, because " + why)
		return nil
	}
	levels := t.Levels()
	var trials []host.Trial
	for _, level := range levels {
		trial := t.runner.model
		trial.Effort, trial.Model, trial.HasSandbox = level.Effort, level.Model, false
		trials = append(trials, trial)
	}
	sent, err := verify.Rehearse(ctx, ws, t.agent.Target, t.runner.program, trials)
	if err != nil {
		return err
	}
	today := sent[len(sent)-1]
	if today.Err != nil {
		return fmt.Errorf("%s does not start in a rehearsal: %w", t.Agent, today.Err)
	}
	if t.SessionEffort != "" && today.Effort != "" && today.Effort != t.SessionEffort {
		ws.Warn(
			fmt.Sprintf(
				"your settings suggest that today's level is %s, but a rehearsal sent %s",
				t.SessionEffort,
				today.Effort,
			),
		)
		t.SessionEffort = today.Effort
	}
	t.runner.rehearsed = map[Level]resolver.Model{}
	for i, level := range levels {
		t.runner.rehearsed[level] = sent[i].Model
	}
	l := leveller{agents.ViewOf(ws, t.Host), t.agent}
	seen := map[verify.Sent]Level{today: t.Today}
	err = t.dropLevels(ws, func(level Level) string {
		got := sent[slices.Index(levels, level)]
		if cause := l.whyNotArrived(level, got); cause != "" {
			return cause
		}
		if twin, isSeen := seen[got]; isSeen {
			return "it sends the same as " + twin.String()
		}
		seen[got] = level
		return ""
	})
	for got := range seen {
		err = cmp.Or(err, t.runner.meter.checkPriced(got.Model))
	}
	return err
}

// whyNotArrived returns how a rehearsal differs from its level, or "" if it does not.
func (l leveller) whyNotArrived(level Level, got verify.Sent) string {
	means := l.Settings.Model(l.spawnAt(level))
	isOnModel := level.Model == "" || got.Model == means ||
		host.IsModel(l.Host, level.Model, got.Model) || host.IsModel(l.Host, means, got.Model)
	switch {
	case got.Err != nil:
		return "it does not start: " + got.Err.Error()
	case level.Effort != resolver.Inherit && got.Effort != level.Effort:
		return "in a rehearsal the request had " + cmp.Or(string(got.Effort), "no effort")
	case !isOnModel:
		return "in a rehearsal the request went to " + string(got.Model)
	}
	return ""
}
