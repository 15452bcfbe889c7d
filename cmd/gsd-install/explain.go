package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

type explainFlags struct {
	place     placeFlags
	templates templateFlags
	include   []string
}

func (a *app) explainCommand() *cobra.Command {
	var flags explainFlags
	cmd := &cobra.Command{
		Use:   "explain [AGENT]",
		Short: "Show each agent's effort, what decided it, and what is installed",
		Long: `Shows a table of the installed agents (or, before an install, the templates'): the
tier, the effort, the key and file that decided it, and for each host the wanted
and the installed value. With an agent, it shows each layer of the cascade.

It warns of settings of yours that defeat an installed effort.`,
		Example:           "  gsd-install explain\n  gsd-install explain gsd-planner",
		Args:              takes(0, 1, "at most one agent's name"),
		ValidArgsFunction: a.completeAgents(&flags.place, 1),
		RunE:              func(_ *cobra.Command, args []string) error { return a.explain(&flags, args) },
	}
	flags.templates.add(cmd)
	addIncludeFlag(cmd, &flags.include)
	flags.place.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

// An explanation is one agent's effort, from the config to each host's file.
type explanation struct {
	Agent      string          `json:"agent"`
	Tier       nullable        `json:"tier"`
	TierSource nullable        `json:"tier_source"`
	Effort     resolver.Effort `json:"effort"`
	Source     string          `json:"effort_source"`
	FastMode   bool            `json:"fast_mode"`
	Layers     []layerJSON     `json:"layers,omitempty"`
	Hosts      []landing       `json:"hosts"`
}

type layerJSON struct {
	Layer   string   `json:"layer"`
	Effort  nullable `json:"effort"`
	Source  nullable `json:"source"`
	Decides bool     `json:"decides"`
}

// A landing is an agent on one host.
type landing struct {
	Host      resolver.Runtime `json:"host"`
	Path      nullable         `json:"path"`
	Wanted    resolver.Effort  `json:"wanted"`
	Installed nullable         `json:"installed"`
	Model     nullable         `json:"model"`
	State     fileState        `json:"state"`
	Notes     []string         `json:"notes"`
}

type fileState string

const (
	inStep       fileState = "in_step"
	stale        fileState = "stale"
	notApplied   fileState = "not_applied"
	notInstalled fileState = "not_installed"
	illegible    fileState = "unreadable"
)

func (a *app) explain(flags *explainFlags, names []string) error {
	ws, targets, err := a.openTargets(&flags.place, anyManifest)
	if err != nil {
		return err
	}
	agents, files := map[string]resolver.Agent{}, make([]map[string]generator.Installed, len(targets))
	for i, target := range slices.Backward(targets) {
		installed, err := ws.survey(target, flags.include, names)
		if err != nil {
			return err
		}
		ws.warnOfOverrides(target, installed)
		files[i] = map[string]generator.Installed{}
		for _, file := range installed {
			agents[file.Agent.Name], files[i][file.Agent.Name] = file.Agent, file
		}
	}
	if len(agents) == 0 || len(flags.templates.sources) > 0 {
		if err := ws.addUninstalled(agents, &flags.templates, targets, names); err != nil {
			return err
		}
	}
	if len(names) == 0 {
		a.warn(ws.config.UnmatchedOverrides(slices.Collect(maps.Values(agents)))...)
	} else {
		ws.lookUp(names[0], targets[0].Host.ID) // for its warnings, which need every installed agent
	}
	explanations := []explanation{}
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		e := ws.explainAgent(agents[name], len(names) > 0)
		for i, target := range targets {
			file, installed := files[i][name]
			e.Hosts = append(e.Hosts, ws.landingOn(target.Host, agents[name], file, installed))
		}
		explanations = append(explanations, e)
	}
	return a.printExplanations(explanations, targets)
}

// addUninstalled adds what the templates, or else the catalog, know.
func (ws *workspace) addUninstalled(agents map[string]resolver.Agent, flags *templateFlags, targets []generator.Target, names []string) error {
	selection, err := flags.selection(ws)
	if err != nil {
		return err
	}
	found, err := selection.Agents(ws.disk, targets[0])
	if err != nil {
		return err
	}
	for _, agent := range found {
		if len(names) == 0 || isNamed(names[0])(agent) {
			agents[agent.Name] = agent
		}
	}
	if len(agents) > 0 || len(names) == 0 {
		return nil
	}
	if agent := bareAgent(names[0]); ws.config.InCatalog(agent) {
		agents[agent.Name] = agent
		return nil
	}
	if hint := resolver.Suggest(names[0], append(agentNames(found), resolver.CatalogNames()...)); hint != "" {
		return fmt.Errorf("there is no agent %q%s", names[0], hint)
	}
	return ws.noSuchAgent(names[0], targets)
}

func (ws *workspace) explainAgent(agent resolver.Agent, withLayers bool) explanation {
	tier, effort := ws.config.Tier(agent), ws.config.Effort(agent)
	e := explanation{
		Agent: agent.Name, Tier: nullable(tier.Value), TierSource: nullable(tier.Source.String()),
		Effort: effort.Value, Source: effort.Source.String(), FastMode: ws.config.FastMode(agent).Value,
	}
	if withLayers {
		for _, layer := range ws.config.EffortLayers(agent) {
			e.Layers = append(e.Layers, layerJSON{layer.Name, nullable(layer.Effort.Value), nullable(layer.Effort.Source.String()), layer.Effort == effort})
		}
	}
	return e
}

func (ws *workspace) landingOn(host *hosts.Host, agent resolver.Agent, file generator.Installed, installed bool) landing {
	setup := host.Setup(ws.config, agent)
	fit := setup.Effort
	l := landing{Host: host.ID, Model: nullable(setup.Model), State: notInstalled, Notes: []string{}}
	switch {
	case !installed || errors.Is(file.Problem, generator.ErrMissing):
	case file.Problem != nil:
		l.Path, l.State, l.Notes = nullable(file.Path), illegible, []string{"the file cannot be read: " + file.Problem.Error()}
	default:
		fit, l.Path, l.Model, l.State = file.Want, nullable(file.Path), nullable(file.File.Model), inStep
		if l.Installed = nullable(cmp.Or(file.File.Effort, noEffort)); file.File.Effort != string(fit.Written) {
			l.State = stale
		} else if fit.Loss != "" {
			l.State = notApplied
		}
	}
	l.Wanted = fit.Level
	l.Notes = append(append(l.Notes, fit.Notes()...), setup.Notes...)
	return l
}

func (l landing) cell() string {
	flag := map[fileState]string{stale: " STALE", notApplied: " (not applied)", illegible: " UNREADABLE"}[l.State]
	return string(l.Wanted) + " / " + cmp.Or(string(l.Installed), "-") + flag
}

func (e explanation) isStale() bool {
	return slices.ContainsFunc(e.Hosts, func(l landing) bool { return l.State == stale })
}
