package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/generator/decide"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

type explainFlags struct {
	place     placeFlags
	templates templateFlags
	include   []string
	isSkill   bool
}

func (a *app) explainCommand() *cobra.Command {
	var flags explainFlags
	cmd := &cobra.Command{
		Use:   "explain [AGENT]",
		Short: "Show why an agent has its effort",
		Long: `Shows each rule that could give the agent a level, and the one that decides.
With no name, it shows one line for each installed agent. It warns of a setting
of the host's that beats your choice.`,
		Example:           "gsd-install explain Explore",
		Args:              takes(0, 1, "at most one agent's name"),
		ValidArgsFunction: a.completeAgents(&flags.place, 1),
		RunE:              func(_ *cobra.Command, args []string) error { return a.explain(&flags, args) },
	}
	flags.templates.add(cmd)
	hideFlags(cmd, "only", "exclude", "skip-invalid") // they only narrow --templates, as they do for install
	explainFlag(cmd, "templates", "explain the agents of this `SOURCE`, before they are installed")
	addSkillFlag(cmd, &flags.isSkill)
	addIncludeFlag(cmd, &flags.include)
	flags.place.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

// An explanation is one agent's effort, from the config to each host's file.
type explanation struct {
	Agent      string           `json:"agent"`
	Tier       nullable         `json:"tier"`
	TierSource nullable         `json:"tier_source"`
	Effort     resolver.Effort  `json:"effort"`
	Source     string           `json:"effort_source"`
	FastMode   bool             `json:"fast_mode"`
	Layers     []layerJSON      `json:"layers,omitempty"`
	Hosts      []hostResultJSON `json:"hosts"`

	// why is Source for people.
	why string
}

type layerJSON struct {
	Layer   string   `json:"layer"`
	Effort  nullable `json:"effort"`
	Source  nullable `json:"source"`
	Decides bool     `json:"decides"`
}

// A hostResultJSON is an agent on one host.
type hostResultJSON struct {
	Host      resolver.Runtime `json:"host"`
	Path      nullable         `json:"path"`
	Wanted    resolver.Effort  `json:"wanted"`
	Installed nullable         `json:"installed"`
	Model     nullable         `json:"model"`
	State     decide.State     `json:"state"`
	Notes     []string         `json:"notes"`
	// Effort is what will run, and Source why.
	Effort      nullable `json:"effort"`
	Source      nullable `json:"source"`
	Origin      nullable `json:"origin"`
	WantedModel nullable `json:"wanted_model"`

	isLive, isOfModel bool
	follows           host.Follows
}

func (a *app) explain(flags *explainFlags, names []string) error {
	if flags.isSkill {
		return a.explainSkills(&flags.place, names)
	}
	ws, selection, err := a.openWithTemplates(&flags.place, &flags.templates)
	if err != nil {
		return err
	}
	found, targets, err := agents.Explain(ws, names, flags.include, selection)
	if err != nil {
		return err
	}
	explanations := make([]explanation, len(found))
	for i, e := range found {
		explanations[i] = explanationOf(e, len(names) > 0)
	}
	return a.printExplanations(ws, explanations, targets)
}

func explanationOf(found agents.Explanation, withLayers bool) explanation {
	tier, effort := found.Config.Tier(found.Spec), found.Level
	e := explanation{
		Agent:      found.Spec.Name,
		Tier:       nullable(tier.Value),
		TierSource: nullable(tier.Source.String()),
		Effort:     effort.Value,
		Source:     effort.Source.String(),
		FastMode:   found.Config.FastMode(found.Spec).Value,
	}
	if effort.Source.IsBuiltIn() {
		e.why = briefSource(effort.Source)
	}
	for _, l := range found.Hosts {
		e.Hosts = append(e.Hosts, landingOf(l))
	}
	layers := found.Layers()
	if found.IsLeftAlone {
		e.Effort = cmp.Or(found.Spec.Effort, resolver.Inherit)
		e.Source = "left alone"
		e.why = stateInWords(decide.LeftAlone)
	}
	for _, layer := range layers {
		if withLayers {
			e.Layers = append(e.Layers, layerJSON{
				Layer:   layer.Name,
				Effort:  nullable(layer.Effort.Value),
				Source:  nullable(layer.Effort.Source.String()),
				Decides: layer.Effort == effort,
			})
		}
	}
	return e
}

func landingOf(found agents.HostResult) hostResultJSON {
	l := hostResultJSON{
		Host:        found.Target.Host.ID,
		Path:        nullable(found.Path),
		Wanted:      cmp.Or(found.Effort.Wanted.Level, resolver.Effort(found.File.Effort), resolver.Inherit),
		Model:       nullable(found.Model.Sent),
		State:       found.State,
		Notes:       append([]string{}, found.Notes...),
		Effort:      nullable(found.Effort.Sent),
		Source:      nullable(found.Reason()),
		Origin:      nullable(found.Origin),
		WantedModel: nullable(found.Model.Wanted),
		isOfModel:   found.Cause.IsAboutModel,
		isLive:      found.Effort.ByLive,
		follows:     found.Effort.Follows,
	}
	if found.State != decide.NotInstalled && found.State != decide.Unreadable {
		l.Installed = nullable(cmp.Or(found.File.Effort, noEffort))
	}
	return l
}

func (l hostResultJSON) cell() string {
	cell := string(l.Wanted) + " / " + cmp.Or(string(l.Installed), "-")
	switch {
	case l.State != decide.InStep && l.State != decide.NotInstalled:
		return cell + " (" + stateInWords(l.State) + ")"
	case l.isLive:
		return cell + " (live)"
	}
	return cell
}

func (e explanation) isStale() bool {
	return slices.ContainsFunc(e.Hosts, func(l hostResultJSON) bool { return l.State == decide.Stale })
}
