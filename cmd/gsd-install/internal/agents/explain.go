package agents

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/resolver"
)

// An Explanation traces one agent's effort from the config to each host.
type Explanation struct {
	// Spec is the agent as the config's cascade sees it.
	Spec resolver.Agent
	// Config is the whole config, even if only a part of it shapes the agent's file.
	Config *resolver.Config
	// Level is the result of the cascade and the ceiling, before it is clamped for any host.
	Level resolver.Sourced[resolver.Effort]
	// Hosts has a result for each target.
	Hosts []HostResult
	// IsLeftAlone reports whether the agent is someone else's, and the config has no level for it.
	IsLeftAlone bool

	skipsBuiltInRules bool
}

// Layers returns the steps of the cascade that apply to the agent, strongest first. If there is a ceiling, it comes
// before them all.
func (e Explanation) Layers() []resolver.Layer {
	layers := e.Config.EffortLayers(e.Spec)
	if e.skipsBuiltInRules {
		layers = slices.DeleteFunc(layers, resolver.Layer.IsBuiltIn)
	}
	if ceiling := e.Config.Ceiling(); ceiling.IsSet() {
		layers = slices.Insert(layers, 0, resolver.Layer{Name: "ceiling", Effort: ceiling.Sourced})
	}
	return layers
}

// A HostResult is the part of an Explanation that is about one host.
type HostResult struct {
	Outcome
	// Notes describe the settings that the host changes or cannot apply.
	Notes []string
}

// Explain returns an explanation of each named agent or, without names, of each agent that is managed or that a glob in
// include matches. If there is no such agent, or if the selection names templates, it also explains the selection's
// templates. The explanations are sorted by name, and their Hosts are in the order of the targets that it returns.
func Explain(
	ws *workspace.Workspace, names, include []string,
	selection generator.Selection,
) ([]Explanation, []inventory.Target, error) {
	targets, err := TargetsFor(ws, names, include)
	if err != nil {
		return nil, nil, err
	}
	covered, err := Select(ws, targets, names, include)
	if err != nil {
		return nil, nil, err
	}
	specs := map[string]resolver.Agent{}
	files := make([]map[string]inventory.HostAgent, len(targets))
	for i := range slices.Backward(targets) { // so that the spec from the first target wins
		files[i] = map[string]inventory.HostAgent{}
		for _, agent := range covered[i] {
			specs[agent.Spec.Name] = agent.Spec
			files[i][agent.Spec.Name] = agent
		}
	}
	if len(specs) == 0 || len(selection.Templates) > 0 {
		if err := addUninstalled(ws, specs, selection, targets, names); err != nil {
			return nil, nil, err
		}
	}
	ws.Warn(UnmatchedOverrides(ws, slices.Collect(maps.Values(specs)), ws.PresentHosts())...)
	var explanations []Explanation
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		e := Explanation{Spec: specs[name], Config: ws.Config}
		for i, target := range targets {
			e.Hosts = append(e.Hosts, ViewOf(ws, target.Host).hostResult(target, e.Spec, files[i][name]))
		}
		e.complete(ws)
		explanations = append(explanations, e)
	}
	return explanations, targets, nil
}

// complete fills in the rest of the explanation from the first host that has the agent.
func (e *Explanation) complete(ws *workspace.Workspace) {
	isInstalled := func(result HostResult) bool { return result.State != decide.NotInstalled }
	at := slices.IndexFunc(e.Hosts, isInstalled)
	first := e.Hosts[max(at, 0)]
	decider := ViewOf(ws, first.Target.Host).Decider
	for i := range e.Hosts {
		if at >= 0 && first.Origin != inventory.Installed && !isInstalled(e.Hosts[i]) {
			e.Hosts[i].Notes = nil // they are about an install, and this agent has no template
		}
	}
	if at >= 0 {
		e.IsLeftAlone = first.Effort.Wanted.Level == ""
		e.skipsBuiltInRules = !first.Ownership().TakesBuiltInRules()
	}
	effort := decider.Decide(inventory.FromTemplate(first.Target, e.Spec).Facts(), decide.Query{}).Effort
	e.Level = resolver.Sourced[resolver.Effort]{Value: effort.Wanted.Requested, Source: effort.Source}
}

// addUninstalled adds the selection's templates to specs, or only the one that has the first of the names. If that
// leaves specs empty, it looks for the name in gsd-core's catalog, and returns an error if it is not there either.
func addUninstalled(
	ws *workspace.Workspace,
	specs map[string]resolver.Agent,
	selection generator.Selection,
	targets []inventory.Target,
	names []string,
) error {
	found, err := selection.Agents(ws.Disk, targets[0])
	if err != nil {
		return err
	}
	candidates := resolver.CatalogNames()
	for _, agent := range found {
		candidates = append(candidates, agent.Name)
		if len(names) == 0 || agent.Name == names[0] || agent.FileName == names[0] {
			specs[agent.Name] = agent
		}
	}
	if len(specs) > 0 || len(names) == 0 {
		return nil
	}
	if agent := inventory.SpecOfName(names[0]); ws.Config.InCatalog(agent) {
		specs[agent.Name] = agent
		return nil
	}
	if hint := resolver.Suggest(names[0], candidates); hint != "" {
		return fmt.Errorf("there is no agent %q%s", names[0], hint)
	}
	return NotFoundError(ws, names[0], workspace.HostsOf(targets))
}

// hostResult returns the result for one target. file is the zero value if the target does not have the agent.
func (v View) hostResult(target inventory.Target, spec resolver.Agent, file inventory.HostAgent) HostResult {
	setup := v.Decider.Decide(inventory.FromTemplate(target, spec).Facts(), decide.NewFile{}).Setup
	var result HostResult
	if file.Origin != "" && !errors.Is(file.Problem, inventory.ErrMissing) {
		result.Outcome = v.Outcome(file)
	} else {
		result.Target = target
		result.State = decide.NotInstalled
		result.Effort.Wanted = setup.Effort
		result.Model = decide.Model{Wanted: setup.Chosen, Sent: setup.Model}
	}
	result.Notes = slices.Concat(result.Effort.Wanted.Notes(), setup.Notes)
	if note := noteOnState(result.Outcome); note != "" && !slices.Contains(result.Notes, note) {
		result.Notes = slices.Insert(result.Notes, 0, note)
	}
	return result
}

// noteOnState returns why the policy does not reach the agent, or "" for a state that needs no note.
func noteOnState(o Outcome) string {
	switch o.State {
	case decide.Unreadable, decide.NotApplied, decide.Unknown:
		return o.Reason()
	case decide.Stale:
		if o.Cause.Kind == decide.NeedsInstall {
			return o.Reason() + "; install writes it"
		}
		return ""
	case decide.Overridden, decide.Hidden:
		return string(o.State) + " by " + o.Reason()
	default:
		return ""
	}
}
