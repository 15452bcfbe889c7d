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
	location  locationFlags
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
		Args:              argsBetween(0, 1, "at most one agent's name"),
		ValidArgsFunction: a.completeAgents(&flags.location, 1),
		RunE:              func(_ *cobra.Command, args []string) error { return a.explain(&flags, args) },
	}
	flags.templates.add(cmd)
	hideFlags(cmd, "only", "exclude", "skip-invalid") // they only refine --templates, as they do for install
	setFlagUsage(cmd, "templates", "explain the agents of this `SOURCE`, before they are installed")
	addSkillFlag(cmd, &flags.isSkill)
	addIncludeFlag(cmd, &flags.include)
	flags.location.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

// An explanation traces one agent's effort from the config to each host's file. It is both the JSON output and the
// input of the text output.
type explanation struct {
	Agent      string           `json:"agent"`
	Tier       nullable         `json:"tier"`
	TierSource nullable         `json:"tier_source"`
	Effort     resolver.Effort  `json:"effort"`
	Source     string           `json:"effort_source"`
	FastMode   bool             `json:"fast_mode"`
	Layers     []layerJSON      `json:"layers,omitempty"`
	Hosts      []hostResultJSON `json:"hosts"`

	// why is a plainer wording of Source, for the table. It is empty if Source is to be shown as it is.
	why string
}

// A layerJSON is one rule that could give an agent its level. Decides is true for the rule that does.
type layerJSON struct {
	Layer   string   `json:"layer"`
	Effort  nullable `json:"effort"`
	Source  nullable `json:"source"`
	Decides bool     `json:"decides"`
}

// A hostResultJSON is the state of an agent on one host.
type hostResultJSON struct {
	Host      resolver.Runtime `json:"host"`
	Path      nullable         `json:"path"`
	Wanted    resolver.Effort  `json:"wanted"`
	Installed nullable         `json:"installed"`
	Model     nullable         `json:"model"`
	State     decide.State     `json:"state"`
	Notes     []string         `json:"notes"`
	// Effort is the level that the agent will run at, and Source is the reason.
	Effort      nullable `json:"effort"`
	Source      nullable `json:"source"`
	Origin      nullable `json:"origin"`
	WantedModel nullable `json:"wanted_model"`

	// isLive reports whether the effort reaches the agent through live, rather than through its file.
	isLive bool
	// isAboutModel reports whether Source is about the model, rather than the effort.
	isAboutModel bool
	// isFromHost reports whether Source is a setting or a variable of the host, which decides because nothing else does.
	isFromHost bool
	// follows is what the agent runs at if Effort is empty.
	follows host.Follows
}

func (a *app) explain(flags *explainFlags, names []string) error {
	if flags.isSkill {
		return a.explainSkills(&flags.location, names)
	}
	ws, selection, err := a.openWithTemplates(&flags.location, &flags.templates)
	if err != nil {
		return err
	}
	found, targets, err := agents.Explain(ws, names, flags.include, selection)
	if err != nil {
		return err
	}
	explanations := make([]explanation, len(found))
	for i, e := range found {
		explanations[i] = newExplanation(e, len(names) > 0)
	}
	return a.printExplanations(ws, explanations, targets)
}

// newExplanation converts an explanation for output. It includes the list of rules only if withLayers is true.
func newExplanation(found agents.Explanation, withLayers bool) explanation {
	tier := found.Config.Tier(found.Spec)
	effort := found.Level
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
	for _, result := range found.Hosts {
		e.Hosts = append(e.Hosts, hostResultAsJSON(result))
	}
	if found.IsLeftAlone {
		e.Effort = cmp.Or(found.Spec.Effort, resolver.Inherit)
		e.Source = "left alone"
		e.why = describeState(decide.LeftAlone)
	}
	if withLayers {
		for _, layer := range found.Layers() {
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

func hostResultAsJSON(found agents.HostResult) hostResultJSON {
	result := hostResultJSON{
		Host:         found.Target.Host.ID,
		Path:         nullable(found.Path),
		Wanted:       cmp.Or(found.Effort.Wanted.Level, resolver.Effort(found.File.Effort), resolver.Inherit),
		Model:        nullable(found.Model.Sent),
		State:        found.State,
		Notes:        append([]string{}, found.Notes...),
		Effort:       nullable(found.Effort.Sent),
		Source:       nullable(found.Reason()),
		Origin:       nullable(found.Origin),
		WantedModel:  nullable(found.Model.Wanted),
		isAboutModel: found.Cause.IsAboutModel,
		isFromHost:   found.Cause.Kind == decide.HostDefault && found.Cause.Source.Key != "",
		isLive:       found.Effort.ByLive,
		follows:      found.Effort.Follows,
	}
	if found.State != decide.NotInstalled && found.State != decide.Unreadable {
		result.Installed = nullable(cmp.Or(found.File.Effort, noValue))
	}
	return result
}

// cell returns the table cell "wanted / installed", followed by the state if it needs attention, or by "(live)" if live
// applies the effort.
func (r hostResultJSON) cell() string {
	cell := string(r.Wanted) + " / " + cmp.Or(string(r.Installed), "-")
	switch {
	case r.State != decide.InStep && r.State != decide.NotInstalled:
		return cell + " (" + describeState(r.State) + ")"
	case r.isLive:
		return cell + " (live)"
	}
	return cell
}

// isStale reports whether the agent's file is out of date on any host.
func (e explanation) isStale() bool {
	return slices.ContainsFunc(e.Hosts, func(result hostResultJSON) bool { return result.State == decide.Stale })
}
