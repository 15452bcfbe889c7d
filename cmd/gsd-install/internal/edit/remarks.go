package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// remarks say where the new value will not take effect, and count the stale agents that the change left as they were.
func (c change) remarks(plan generator.Plan) []string {
	if inForce := c.ws.Config.Value(c.Key); c.Value != nil && inForce.IsSet() && inForce.Source.File != c.path {
		return []string{c.withNames(fmt.Sprintf("%s still wins, with %s", inForce.Source, inForce.Value))}
	}
	if name, isSkills := c.Key.Skill(); isSkills {
		return c.remarksOnSkills(name)
	}
	planned := map[string]bool{}
	for _, folder := range plan.Folders {
		for _, step := range folder.Steps {
			planned[folder.Path(step)] = true
		}
	}
	var notes generator.Notes
	stale, isFelt := 0, false
	for _, h := range c.ws.PresentHosts() {
		view, affected := agents.ViewOf(c.ws, h), c.affectedOn(h)
		for _, agent := range view.All() {
			o := view.Outcome(agent)
			remark := affected.remarkOn(o, planned[agent.Path])
			if remark != "" {
				notes.Add(agent.Name, remark)
			} else if o.State == decide.Stale && o.IsManaged() && !planned[agent.Path] {
				stale++
			}
			isFelt = isFelt || remark != ""
		}
	}
	var remarks []string
	for _, note := range notes.List {
		remarks = append(remarks, fmt.Sprintf("%s (%s)", note.Message, strings.Join(note.Agents, ", ")))
	}
	if idle := c.whyIdle(); idle != "" && !isFelt {
		remarks = append(remarks, idle)
	}
	if stale > 0 && !c.NoSync {
		remarks = append(
			remarks,
			fmt.Sprintf(
				"other agents whose files are out of date, and were left as they are: %d; `%s` shows them",
				stale,
				c.ws.Advice("status"),
			),
		)
	}
	return remarks
}

// withNames adds the agents that the key names.
func (c change) withNames(remark string) string {
	var names []string
	for _, h := range c.ws.PresentHosts() {
		for _, agent := range c.ws.Snapshot(h).Names() {
			if c.names(agent.Spec) && !slices.Contains(names, agent.Name) {
				names = append(names, agent.Name)
			}
		}
	}
	if len(names) == 0 {
		return remark
	}
	return fmt.Sprintf("%s (%s)", remark, strings.Join(names, ", "))
}

// whyIdle is for a key that has changed nothing of any agent here.
func (c change) whyIdle() string {
	enabled, _ := resolver.ParseKeyPath("dynamic_routing.enabled", nil) // it is a key
	isOfRouting := c.Key.Names[0] == enabled.Names[0] && c.Key.String() != enabled.String()
	switch {
	case c.Value == nil || c.ws.Config.Value(c.Key).Source.Kind == resolver.AgentModel:
	case isOfRouting && string(c.ws.Config.Value(enabled).Value) != "true":
		return fmt.Sprintf("%s has no effect until %s is true", c.Key, enabled)
	case c.Key.Drives() == resolver.DrivesPin || c.Key.Drives() == resolver.DrivesFastMode:
		return fmt.Sprintf("%s changes no agent that is here, and only shapes the answers to queries", c.Key)
	}
	return ""
}

// remarkOn says why the new value does not reach an agent, or gives "". isPlanned says that the sync covered it.
func (c affectedAgents) remarkOn(o agents.Outcome, isPlanned bool) string {
	h, isOfModel := c.Key.ModelsHost()
	switch drives := c.Key.Drives(); {
	case o.IsSpareCopy(), c.Value == nil && (drives == resolver.DrivesEffort || isOfModel):
		return ""
	case isOfModel && h == c.after.Host.ID && c.names(o.Spec):
		return c.remarkOnModel(o, isPlanned)
	case isOfModel:
		return ""
	case c.ws.Config.Value(c.Key).Source.Kind == resolver.ConfigCeiling:
		return c.remarkOnCeiling(o, isPlanned)
	case drives == resolver.DrivesPin || drives == resolver.DrivesFastMode:
		return c.remarkOnSetup(o)
	case c.names(o.Spec):
		return c.remarkOnEffort(o, isPlanned)
	}
	return ""
}

func (c affectedAgents) remarkOnEffort(o agents.Outcome, isPlanned bool) string {
	h, decided := c.after.Host.Title, c.after.Decide(o.Facts(), decide.Query{}).Effort
	isOverride := c.ws.Config.Value(c.Key).Source.Kind == resolver.AgentOverride
	isUnwritten := o.State == decide.Stale && !isPlanned && !c.NoSync
	isOutsideItsFile := o.Effort.Wanted.Level != "" && o.Effort.Wanted.Requested != decided.Wanted.Requested
	switch {
	case isOverride && decided.Source != c.ws.Config.Value(c.Key).Source:
		return fmt.Sprintf("%s still wins, with %s", decided.Source, decided.Wanted.Requested)
	case o.Cause.IsAboutModel:
	case o.State == decide.LeftAlone:
		return "the level will not arrive, because only an installed agent gets one from its tier " +
			"(its class by weight) alone; set effort.routing_tier_defaults, or the agent's own level"
	case o.State == decide.Overridden || o.State == decide.Unreadable || o.State == decide.NotApplied || o.State == decide.Hidden:
		return h + ": " + o.Summary()
	case o.State == decide.NeedsLive && c.after.Live == decide.LiveBlocked:
		return h + ": " + o.Reason()
	case isUnwritten && !c.ws.InScope(o.Target):
		return fmt.Sprintf("the level will not arrive on %s, because the agent's file is %s; pass --%[2]s%s",
			h, workspace.ScopeOf(o.Target), c.orLive(o))
	case isUnwritten && len(c.ws.Options.Hosts) > 0:
		return "the level will not arrive on " + h + ", which --host left out"
	case o.State == decide.NeedsLive || (isUnwritten || isOutsideItsFile) && c.orLive(o) != "":
		return "only `" + c.ws.Advice("live", "on") + "` can carry this to " + h
	case isUnwritten || isOutsideItsFile:
		return "the level will not arrive on " + h + ", because this config does not shape the agent's file"
	case o.Effort.Wanted.Clamp != "" || o.Effort.Wanted.Loss != "":
		return h + ": " + cmp.Or(o.Effort.Wanted.Loss, o.Effort.Wanted.Clamp)
	}
	return ""
}

func (c affectedAgents) orLive(o agents.Outcome) string {
	if c.after.Live == decide.LiveOff && c.after.LiveReaches(o.Facts()) {
		return ", or run `" + c.ws.Advice("live", "on") + "` to carry it"
	}
	return ""
}

// remarkOnSetup is for a model pin or fast mode, which only an install writes.
func (c affectedAgents) remarkOnSetup(o agents.Outcome) string {
	before, after := c.decideBoth(o.HostAgent, decide.NewFile{})
	hasChanged := before.Setup.Pin != after.Setup.Pin || before.Setup.Fast != after.Setup.Fast
	isNamed := c.names(o.Spec) && c.Value != nil
	switch {
	case o.Origin != inventory.Installed && isNamed:
		return fmt.Sprintf("%s will not arrive on %s, because it reaches only the agents that install writes; "+
			"`set AGENT --model` reaches any", c.Key, c.after.Host.Title)
	case o.Origin != inventory.Installed:
	case hasChanged:
		return "run `" + workspace.CommandLine(
			c.ws.CommandFor(o.Target, "install"),
		) + "` to carry this to " + c.after.Host.Title
	case isNamed || len(after.Setup.Notes) > len(before.Setup.Notes):
		return strings.Join(after.Setup.Notes, "; ")
	}
	return ""
}

func (c affectedAgents) remarkOnModel(o agents.Outcome, isPlanned bool) string {
	h, inForce := c.after.Host.Title, c.ws.Config.AgentModel(o.Spec, c.after.Host.ID)
	isUnwritten := o.State == decide.Stale && !isPlanned && !c.NoSync || o.Model.Wanted != inForce.Value
	switch {
	case inForce.Source != c.ws.Config.Value(c.Key).Source:
		return fmt.Sprintf("%s still wins, with %s", inForce.Source, inForce.Value)
	case !c.after.Host.AcceptsModel(inForce.Value):
		return fmt.Sprintf("%s cannot take the model %q", h, inForce.Value)
	case o.State == decide.NeedsLive || isUnwritten && c.orLive(o) != "":
		return "only `" + c.ws.Advice("live", "on") + "` can carry this to " + h
	case isUnwritten:
		return "the model will not arrive on " + h + ", because this config does not shape the agent's file"
	case o.State != decide.InStep && o.State != decide.Stale:
		return h + ": " + o.Summary()
	case o.Effort.Wanted.Level == "" && !o.File.HasEffort && c.after.Live != decide.LiveLoads:
		return "a new model may start at its own default effort on " + h + "; give the agent a level too"
	}
	return ""
}

// remarkOnCeiling names an agent that can still run above it.
func (c affectedAgents) remarkOnCeiling(o agents.Outcome, isPlanned bool) string {
	isAbove := o.Effort.IsAboveCeiling && !isPlanned
	isUnknown := o.Effort.Follows != "" && o.Effort.Follows != host.Nothing && o.Effort.AtMost == "" && !isPlanned
	if o.State == decide.Hidden || !isAbove && !isUnknown {
		return ""
	}
	remark := "the ceiling does not reach every agent on " + c.after.Host.Title
	withLive := agents.ViewOf(c.ws, c.after.Host).WithLive().Outcome(o.HostAgent)
	if withLive.Effort.AtMost != "" || withLive.Effort.ByLive && withLive.Effort.Sent != o.Effort.Sent {
		return remark + "; `" + c.ws.Advice("live", "on") + "` caps these too"
	}
	return remark + "; give these a level"
}

func (c change) remarksOnSkills(name string) []string {
	skills, _ := agents.NamedSkills(c.ws, []string{name}) // one that is not here needs no remark
	var remarks []string
	for _, problem := range agents.Problems(c.ws, skills) {
		remarks = append(
			remarks,
			fmt.Sprintf("%s: %s (%s)", problem.Host.Title, problem, strings.Join(problem.Agents, ", ")),
		)
	}
	return remarks
}
