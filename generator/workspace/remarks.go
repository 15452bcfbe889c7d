package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/internal/decide"
	"gsd-install/resolver"
)

// remarks say where the new value will not take effect, and count the stale agents that the change left as they were.
func (c change) remarks(plan generator.Plan) []string {
	if inForce := c.Config.Value(c.Key); c.Value != nil && inForce.IsSet() && inForce.Source.File != c.path {
		return []string{c.withNames(fmt.Sprintf("%s still wins, with %s", inForce.Source, inForce.Value))}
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
				"other agents that are stale, and were left as they are: %d; `%s` shows them",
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
	case c.Value == nil:
	case isOfRouting && string(c.Config.Value(enabled).Value) != "true":
		return fmt.Sprintf("%s has no effect until %s is true", c.Key, enabled)
	case c.Key.Drives() == resolver.DrivesPin || c.Key.Drives() == resolver.DrivesFastMode:
		return fmt.Sprintf("%s changes no agent that is here, and only shapes the answers to queries", c.Key)
	}
	return ""
}

// remarkOn says why the new value does not reach an agent, or gives "". isPlanned says that the sync covered it.
func (c concern) remarkOn(o Outcome, isPlanned bool) string {
	switch drives := c.Key.Drives(); {
	case c.Value == nil && drives == resolver.DrivesEffort:
		return ""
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
	case o.State == LeftAlone:
		return "the level will not arrive, because a tier gives someone else's agent none by itself; " +
			"set effort.routing_tier_defaults, or the agent's own level"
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
		return fmt.Sprintf("%s will not arrive on %s, because it reaches only the agents that install writes",
			c.Key, c.setUp.Title)
	case o.Origin != generator.OursInstalled:
	case hasChanged:
		return "run `" + AsTyped(c.fixIn(o.Target, "install")) + "` to carry this to " + c.setUp.Title
	case isNamed || len(after.Setup.Notes) > len(before.Setup.Notes):
		return strings.Join(after.Setup.Notes, "; ")
	}
	return ""
}
