package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/resolver"
)

// An Explanation is one agent's effort, from the config to each host.
type Explanation struct {
	Agent resolver.Agent
	// Policy is the part of the config that decides for it.
	Policy *resolver.Config
	// Landings has one for each target.
	Landings []Landing
	// IsLeftAlone says that the agent is someone else's, and that the policy says nothing of it.
	IsLeftAlone bool

	// isSomeoneElses says that no built-in rule touches the agent.
	isSomeoneElses bool
}

// Layers gives the cascade as it applies to the agent, under any ceiling.
func (e Explanation) Layers() []resolver.Layer {
	layers := e.Policy.EffortLayers(e.Agent)
	if e.isSomeoneElses {
		layers = slices.DeleteFunc(layers, resolver.Layer.IsBuiltIn)
	}
	if ceiling := e.Policy.Ceiling(); ceiling.IsSet() {
		layers = slices.Insert(layers, 0, resolver.Layer{Name: "ceiling", Effort: ceiling})
	}
	return layers
}

// A Landing is an agent on one host.
type Landing struct {
	Outcome
	Notes []string
}

// covered gives, for each target, the agents that explain and verify are about: those of the names, or else the
// managed ones and those that include fits.
func (w *Workspace) covered(targets []generator.Target, names, include []string) ([][]Agent, error) {
	covered := make([][]Agent, len(targets))
	for i, target := range targets {
		snapshot := w.snapshot(target.Host).With(target)
		if err := errors.Join(snapshot.Errors...); err != nil {
			return nil, err
		}
		isHere := func(agent Agent) bool { return agent.Target.Dir == target.Dir && !agent.Target.Borrowed }
		if len(names) == 0 {
			covered[i] = slices.DeleteFunc(snapshot.All(), func(agent Agent) bool {
				return !isHere(agent) || !agent.IsManaged() && !slices.ContainsFunc(include, agent.Fits)
			})
		}
		for _, name := range names {
			named := snapshot.Named(name)
			at := slices.IndexFunc(named, func(agent Agent) bool { return isHere(agent) && agent.IsManaged() })
			if at < 0 && isFirstOfItsHost(targets, i) {
				at = slices.IndexFunc(named, w.isInScope)
			}
			if at >= 0 {
				covered[i] = append(covered[i], named[at])
			}
		}
		slices.SortStableFunc(covered[i], func(a, b Agent) int { return strings.Compare(a.Relative, b.Relative) })
		if len(covered[i]) > 0 {
			w.warnOfOverrides(snapshot, target, covered[i])
		}
	}
	return covered, generator.CheckGlobs("--include", include)
}

func isFirstOfItsHost(targets []generator.Target, i int) bool {
	return slices.IndexFunc(targets, func(t generator.Target) bool { return t.Host.ID == targets[i].Host.ID }) == i
}

// warnOfOverrides reports what, outside the agents' files, defeats the effort in them.
func (w *Workspace) warnOfOverrides(snapshot *inventory.Snapshot, target generator.Target, agents []Agent) {
	surroundings := snapshot.Surroundings
	surroundings.Local = ScopeOf(target) == Local
	w.warn(snapshot.Host.Overrides(surroundings)...)
	for _, agent := range agents {
		if bar := inventory.Facts(agent).Bar; bar.Kind == decide.Distrusted {
			w.warn(bar.Detail)
		}
		if inventory.RivalOf(agent) != nil && agent.IsManaged() {
			w.warnOfHiding(agent)
		}
	}
}

func (w *Workspace) warnOfHiding(hidden Agent) {
	rival := inventory.RivalOf(hidden)
	w.warn(fmt.Sprintf("%s: this %s agent hides the other one of its name, so %s takes its effort instead; remove one",
		cmp.Or(rival.Path, rival.Name), ScopeOf(rival.Target), hidden.Target.Host.Title))
}

// targetsFor is syncTargets, with a folder too of each other host that has one of the names.
func (w *Workspace) targetsFor(names, include []string) ([]generator.Target, error) {
	targets, err := w.syncTargets(len(include) > 0)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		has := func(host *hosts.Host) bool {
			_, found := w.find(host, name)
			return found
		}
		if slices.ContainsFunc(hostsOf(targets), has) {
			continue
		}
		for _, host := range w.presentHosts() {
			if target, err := w.target(host, ScopeOf(targets[0])); err == nil && has(host) {
				targets = append(targets, target)
			}
		}
	}
	return targets, nil
}

// Explain describes the named agent, or else the managed ones. With none installed, or with templates in the
// selection, it describes those.
func (w *Workspace) Explain(
	names, include []string,
	selection generator.Selection,
) ([]Explanation, []generator.Target, error) {
	targets, err := w.targetsFor(names, include)
	if err != nil {
		return nil, nil, err
	}
	covered, err := w.covered(targets, names, include)
	if err != nil {
		return nil, nil, err
	}
	agents, files := map[string]resolver.Agent{}, make([]map[string]Agent, len(targets))
	for i := range slices.Backward(targets) {
		files[i] = map[string]Agent{}
		for _, agent := range covered[i] {
			agents[agent.Agent.Name] = agent.Agent
			files[i][agent.Agent.Name] = agent
		}
	}
	if len(agents) == 0 || len(selection.Templates) > 0 {
		if err := w.addUninstalled(agents, selection, targets, names); err != nil {
			return nil, nil, err
		}
	}
	w.warn(w.unmatchedOverrides(slices.Collect(maps.Values(agents)), w.presentHosts())...)
	judges := make([]judge, len(targets))
	for i, target := range targets {
		judges[i] = w.judgeFor(target.Host)
	}
	var explanations []Explanation
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		e := Explanation{Agent: agents[name], Policy: w.Config}
		for i, target := range targets {
			e.Landings = append(e.Landings, judges[i].landing(target, e.Agent, files[i][name]))
		}
		if at := slices.IndexFunc(e.Landings, func(l Landing) bool { return l.State != NotInstalled }); at >= 0 {
			first := e.Landings[at]
			e.IsLeftAlone = first.Wanted.Level == ""
			e.isSomeoneElses = !inventory.Facts(first.Agent).Standing.TakesBuiltInRules()
			if first.IsManaged() && !first.ByLive {
				e.Policy = judges[at].policy.ForFiles(inventory.Facts(first.Agent))
			}
		}
		explanations = append(explanations, e)
	}
	return explanations, targets, nil
}

// addUninstalled adds what the templates, or else the catalog, know.
func (w *Workspace) addUninstalled(
	agents map[string]resolver.Agent, selection generator.Selection, targets []generator.Target, names []string,
) error {
	found, err := selection.Agents(w.Disk, targets[0])
	if err != nil {
		return err
	}
	candidates := resolver.CatalogNames()
	for _, agent := range found {
		candidates = append(candidates, agent.Name)
		if len(names) == 0 || agent.Name == names[0] || agent.FileName == names[0] {
			agents[agent.Name] = agent
		}
	}
	if len(agents) > 0 || len(names) == 0 {
		return nil
	}
	if agent := bareAgent(names[0]); w.Config.InCatalog(agent) {
		agents[agent.Name] = agent
		return nil
	}
	if hint := resolver.Suggest(names[0], candidates); hint != "" {
		return fmt.Errorf("there is no agent %q%s", names[0], hint)
	}
	return w.noSuchAgent(names[0], hostsOf(targets))
}

// landing takes the zero value for the file of an agent that the target does not have.
func (j judge) landing(target generator.Target, agent resolver.Agent, file Agent) Landing {
	facts := decide.Agent{Agent: agent, Standing: decide.Installed, IsLocal: ScopeOf(target) == Local}
	setup := decide.Decide(facts, j.policy, j.setUp, decide.NewFile{}).Setup
	landing := Landing{
		Outcome: Outcome{
			Agent:       Agent{Target: target},
			Wanted:      setup.Effort,
			Model:       setup.Model,
			WantedModel: setup.Chosen,
			State:       NotInstalled,
		},
	}
	if file.Origin != "" && !errors.Is(file.Problem, generator.ErrMissing) {
		landing.Outcome = j.outcome(file)
	}
	isInNotes := landing.cause.Kind == decide.CannotTake && landing.cause.Detail == landing.Wanted.Loss
	switch {
	case landing.State == Unreadable || landing.State == NotApplied && !isInNotes:
		landing.Notes = []string{landing.Source.String()}
	case landing.State == Overridden || landing.State == Hidden:
		landing.Notes = []string{string(landing.State) + " by " + landing.Source.String()}
	}
	landing.Notes = slices.Concat(landing.Notes, landing.Wanted.Notes(), setup.Notes)
	return landing
}
