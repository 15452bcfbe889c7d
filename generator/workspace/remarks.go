package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// remarks say where the new value will not take effect, and count the stale agents that the change left as they were.
func (c change) remarks(plan generator.Plan) []string {
	if inForce := c.Config.Value(c.Key); c.Value != nil && inForce.IsSet() && inForce.Source.File != c.path {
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
	for _, host := range c.everyPresentHost() {
		j, concern := c.judgeFor(host), c.concernOn(host)
		for _, agent := range j.All() {
			o := j.outcome(agent)
			remark := concern.remarkOn(o, planned[agent.Path])
			if remark != "" {
				notes.Add(agent.Name, remark)
			} else if o.State == Stale && o.IsManaged() && !planned[agent.Path] {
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
				c.Advice("status"),
			),
		)
	}
	return remarks
}

// withNames adds the agents that the key names.
func (c change) withNames(remark string) string {
	var names []string
	for _, host := range c.everyPresentHost() {
		for _, agent := range c.snapshot(host).Names() {
			if c.names(agent.Agent) && !slices.Contains(names, agent.Name) {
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
	case c.Value == nil || c.Config.Value(c.Key).Source.Kind == resolver.AgentModel:
	case isOfRouting && string(c.Config.Value(enabled).Value) != "true":
		return fmt.Sprintf("%s has no effect until %s is true", c.Key, enabled)
	case c.Key.Drives() == resolver.DrivesPin || c.Key.Drives() == resolver.DrivesFastMode:
		return fmt.Sprintf("%s changes no agent that is here, and only shapes the answers to queries", c.Key)
	}
	return ""
}

// remarkOn says why the new value does not reach an agent, or gives "". isPlanned says that the sync covered it.
func (c concern) remarkOn(o Outcome, isPlanned bool) string {
	host, isOfModel := c.Key.ModelsHost()
	switch drives := c.Key.Drives(); {
	case o.isSpareCopy(), c.Value == nil && (drives == resolver.DrivesEffort || isOfModel):
		return ""
	case isOfModel && host == c.setUp.ID && c.names(o.Agent.Agent):
		return c.remarkOnModel(o, isPlanned)
	case isOfModel:
		return ""
	case c.Config.Value(c.Key).Source.Kind == resolver.ConfigCeiling:
		return c.remarkOnCeiling(o, isPlanned)
	case drives == resolver.DrivesPin || drives == resolver.DrivesFastMode:
		return c.remarkOnSetup(o)
	case c.names(o.Agent.Agent):
		return c.remarkOnEffort(o, isPlanned)
	}
	return ""
}

func (c concern) remarkOnEffort(o Outcome, isPlanned bool) string {
	host, decided := c.setUp.Title, c.Config.Effort(o.Agent.Agent)
	isOverride := c.Config.Value(c.Key).Source.Kind == resolver.AgentOverride
	isUnwritten := o.State == Stale && !isPlanned && !c.NoSync
	isOutsideItsFile := o.Wanted.Level != "" && o.Wanted.Requested != decided.Value
	switch {
	case isOverride && decided.Source != c.Config.Value(c.Key).Source:
		return fmt.Sprintf("%s still wins, with %s", decided.Source, decided.Value)
	case o.IsAboutModel():
	case o.State == LeftAlone:
		return "the level will not arrive, because only an installed agent gets one from its tier " +
			"(its class by weight) alone; set effort.routing_tier_defaults, or the agent's own level"
	case o.State == Overridden || o.State == Unreadable || o.State == NotApplied || o.State == Hidden:
		return host + ": " + o.Cause()
	case o.State == NeedsLive && c.setUp.Live == decide.LiveHindered:
		return host + ": " + o.Source.String()
	case isUnwritten && !c.isInScope(o.Agent):
		return fmt.Sprintf("the level will not arrive on %s, because the agent's file is %s; pass --%[2]s%s",
			host, ScopeOf(o.Target), c.orLive(o))
	case isUnwritten && len(c.options.Hosts) > 0:
		return "the level will not arrive on " + host + ", which --host left out"
	case o.State == NeedsLive || (isUnwritten || isOutsideItsFile) && c.orLive(o) != "":
		return "only `" + c.Advice("live", "on") + "` can carry this to " + host
	case isUnwritten || isOutsideItsFile:
		return "the level will not arrive on " + host + ", because this config does not shape the agent's file"
	case o.Wanted.Clamp != "" || o.Wanted.Loss != "":
		return host + ": " + cmp.Or(o.Wanted.Loss, o.Wanted.Clamp)
	}
	return ""
}

func (c concern) orLive(o Outcome) string {
	if c.setUp.Live == decide.LiveOff && decide.LiveReaches(inventory.Facts(o.Agent), c.setUp) {
		return ", or run `" + c.Advice("live", "on") + "` to carry it"
	}
	return ""
}

// remarkOnSetup is for a model pin or fast mode, which only an install writes.
func (c concern) remarkOnSetup(o Outcome) string {
	before, after := c.differs(inventory.Facts(o.Agent), decide.NewFile{})
	hasChanged := before.Setup.Pin != after.Setup.Pin || before.Setup.Fast != after.Setup.Fast
	isNamed := c.names(o.Agent.Agent) && c.Value != nil
	switch {
	case o.Origin != generator.OursInstalled && isNamed:
		return fmt.Sprintf("%s will not arrive on %s, because it reaches only the agents that install writes; "+
			"`set AGENT --model` reaches any", c.Key, c.setUp.Title)
	case o.Origin != generator.OursInstalled:
	case hasChanged:
		return "run `" + AsTyped(c.fixIn(o.Target, "install")) + "` to carry this to " + c.setUp.Title
	case isNamed || len(after.Setup.Notes) > len(before.Setup.Notes):
		return strings.Join(after.Setup.Notes, "; ")
	}
	return ""
}

func (c concern) remarkOnModel(o Outcome, isPlanned bool) string {
	host, inForce := c.setUp.Title, c.Config.AgentModel(o.Agent.Agent, c.setUp.ID)
	isUnwritten := o.State == Stale && !isPlanned && !c.NoSync || o.WantedModel != inForce.Value
	switch {
	case inForce.Source != c.Config.Value(c.Key).Source:
		return fmt.Sprintf("%s still wins, with %s", inForce.Source, inForce.Value)
	case !c.setUp.Suits(inForce.Value):
		return fmt.Sprintf("%s cannot take the model %q", host, inForce.Value)
	case o.State == NeedsLive || isUnwritten && c.orLive(o) != "":
		return "only `" + c.Advice("live", "on") + "` can carry this to " + host
	case isUnwritten:
		return "the model will not arrive on " + host + ", because this config does not shape the agent's file"
	case o.State != InStep && o.State != Stale:
		return host + ": " + o.Cause()
	case o.Wanted.Level == "" && !o.File.HasEffort && c.setUp.Live != decide.LiveLoads:
		return "a new model may start at its own default effort on " + host + "; give the agent a level too"
	}
	return ""
}

// remarkOnCeiling names an agent that can still run above it.
func (c concern) remarkOnCeiling(o Outcome, isPlanned bool) string {
	isAbove := o.isAbove(c.Config.Ceiling().Value) && !isPlanned
	isUnknown := o.Follows != "" && o.Follows != hostdef.Nothing && o.AtMost == "" && !isPlanned
	if o.State == Hidden || !isAbove && !isUnknown {
		return ""
	}
	remark := "the ceiling does not reach every agent on " + c.setUp.Title
	withLive := c.judgeFor(c.setUp.Host).asIfLive().outcome(o.Agent)
	if withLive.AtMost != "" || withLive.ByLive && withLive.Effort != o.Effort {
		return remark + "; `" + c.Advice("live", "on") + "` caps these too"
	}
	return remark + "; give these a level"
}

func (c change) remarksOnSkills(name string) []string {
	skills, _ := c.NamedSkills([]string{name}) // one that is not here needs no remark
	var remarks []string
	for _, problem := range c.Problems(skills) {
		remarks = append(
			remarks,
			fmt.Sprintf("%s: %s (%s)", problem.Host.Title, problem.adviceWithCause(), strings.Join(problem.Agents, ", ")),
		)
	}
	return remarks
}
