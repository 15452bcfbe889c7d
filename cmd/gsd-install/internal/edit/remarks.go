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

// remarks returns the messages that tell the user where the new value will not take effect, and how many other agents
// are out of date. plan is the sync that followed the change.
func (c change) remarks(plan generator.Plan) []string {
	inForce := c.ws.Config.Value(c.Key)
	anotherFileWins := inForce.IsSet() && inForce.Source.File != c.path
	if c.Value != nil && anotherFileWins {
		return []string{c.withAgentNames(fmt.Sprintf("%s still wins, with %s", inForce.Source, inForce.Value))}
	}
	if anotherFileWins && !c.oldConfig.SourceIn(c.path, c.Key).IsSet() {
		return []string{fmt.Sprintf("%s still gives %s; pass %s to remove that",
			inForce.Source, inForce.Value, c.flagFor(inForce.Source.File))}
	}
	if name, isSkillKey := c.Key.Skill(); isSkillKey {
		return c.remarksOnSkills(name)
	}
	if c.Key.Drives() == resolver.DrivesSaver {
		return c.remarksOnSaver()
	}
	remarks, stale := c.remarksOnAgents(plan)
	if len(remarks) == 0 {
		if remark := c.remarkOnUnusedKey(); remark != "" {
			remarks = append(remarks, remark)
		}
	}
	if stale > 0 && !c.NoSync {
		remarks = append(remarks, fmt.Sprintf(
			"other agents whose files are out of date, and were left as they are: %d; `%s` shows them",
			stale, c.ws.Advice("status")))
	}
	return remarks
}

// flagFor returns the flag that sends an edit to one of the config files in force.
func (c change) flagFor(file string) string {
	switch file {
	case c.ws.ConfigFiles.Home.Path:
		return "--global"
	case c.ws.ConfigFiles.Personal.Path:
		return "--personal"
	}
	return "--local"
}

// remarksOnAgents returns each distinct remark once, followed by the agents that it applies to. It also counts the
// managed agents that have no remark, but whose files are out of date and not in the plan.
func (c change) remarksOnAgents(plan generator.Plan) (remarks []string, stale int) {
	planned := map[string]bool{}
	for _, folder := range plan.Folders {
		for _, step := range folder.Steps {
			planned[folder.Path(step)] = true
		}
	}
	var notes generator.Notes
	for _, h := range c.ws.PresentHosts() {
		view := agents.ViewOf(c.ws, h)
		affected := c.affectedOn(h)
		for _, agent := range view.All() {
			o := view.Outcome(agent)
			remark := affected.remarkOn(o, planned[agent.Path])
			if remark != "" {
				notes.Add(agent.Name, remark)
			} else if o.State == decide.Stale && o.IsManaged() && !planned[agent.Path] {
				stale++
			}
		}
	}
	for _, note := range notes.List {
		remarks = append(remarks, note.String())
	}
	return remarks, stale
}

// withAgentNames returns the remark followed by the agents that the key names, if there are any.
func (c change) withAgentNames(remark string) string {
	var names []string
	for _, h := range c.ws.PresentHosts() {
		for _, agent := range c.ws.Snapshot(h).AllNamesOnly() {
			if c.namesAgent(agent.Spec) && !slices.Contains(names, agent.Name) {
				names = append(names, agent.Name)
			}
		}
	}
	return generator.Note{Message: remark, Agents: names}.String()
}

// remarkOnUnusedKey returns why the new value changes nothing for any agent here, or "" if no such reason applies.
func (c change) remarkOnUnusedKey() string {
	if c.Value == nil || c.ws.Config.Value(c.Key).Source.Kind == resolver.AgentModel {
		return ""
	}
	enabled, _ := resolver.ParseKeyPath("dynamic_routing.enabled", nil) // cannot fail, since this is a valid key
	needsRouting := c.Key.Names[0] == enabled.Names[0] && c.Key.String() != enabled.String()
	switch {
	case needsRouting && string(c.ws.Config.Value(enabled).Value) != "true":
		return fmt.Sprintf("%s has no effect until %s is true", c.Key, enabled)
	case c.Key.Drives() == resolver.DrivesPin || c.Key.Drives() == resolver.DrivesFastMode:
		return fmt.Sprintf("%s changes no file here, only the answers that gsd-core and the queries give", c.Key)
	}
	return ""
}

// remarkOn returns why the new value does not reach an agent, or "" if there is nothing to say. isPlanned is whether
// the sync covered the agent's file.
func (c affectedAgents) remarkOn(o agents.Outcome, isPlanned bool) string {
	modelsHost, isModelKey := c.Key.ModelsHost()
	drives := c.Key.Drives()
	removesEffortOrModel := c.Value == nil && (drives == resolver.DrivesEffort || isModelKey)
	switch {
	case o.IsRedundantCopy(), removesEffortOrModel:
		return ""
	case isModelKey && modelsHost == c.after.Host.ID && c.namesAgent(o.Spec):
		return c.remarkOnModel(o, isPlanned)
	case isModelKey:
		return ""
	case c.ws.Config.Value(c.Key).Source.Kind == resolver.ConfigCeiling:
		return c.remarkOnCeiling(o, isPlanned)
	case drives == resolver.DrivesPin || drives == resolver.DrivesFastMode:
		return c.remarkOnSetup(o)
	case c.namesAgent(o.Spec):
		return c.remarkOnEffort(o, isPlanned)
	}
	return ""
}

// remarkOnEffort is remarkOn for a key that sets the agent's level or its tier.
func (c affectedAgents) remarkOnEffort(o agents.Outcome, isPlanned bool) string {
	title := c.after.Host.Title
	keySource := c.ws.Config.Value(c.Key).Source
	queried := c.after.Decide(o.Facts(), decide.Query{}).Effort
	isUnwritten := o.State == decide.Stale && !isPlanned && !c.NoSync
	switch {
	case queried.Source.Kind == resolver.ConfigCeiling && o.Effort.IsAboveCeiling:
		return title + ": " + agents.ProblemOf(c.ws, agents.ViewOf(c.ws, c.after.Host), o).String()
	case keySource.Kind == resolver.AgentOverride && queried.Source != keySource:
		return fmt.Sprintf("%s still wins, with %s", queried.Source, queried.Wanted.Requested)
	case o.Cause.IsAboutModel:
		return ""
	case o.State == decide.LeftAlone:
		return "the level will not arrive, because only an installed agent gets one from its tier " +
			"alone; set effort.routing_tier_defaults, or the agent's own level"
	case o.State == decide.Overridden, o.State == decide.Unreadable, o.State == decide.NotApplied,
		o.State == decide.Hidden, o.State == decide.Unknown:
		return title + ": " + o.Summary()
	case o.State == decide.NeedsLive && c.after.Live == decide.LiveBlocked:
		return title + ": " + o.Reason()
	case isUnwritten && !c.ws.InScope(o.Target):
		return fmt.Sprintf("the level will not arrive on %s, because the agent's file is %s; pass --%[2]s%s",
			title, workspace.ScopeOf(o.Target), c.liveHint(o))
	case isUnwritten && len(c.ws.Options.Hosts) > 0:
		return "the level will not arrive on " + title + ", which --host left out"
	case o.State == decide.NeedsLive:
		return c.remarkOnLive()
	case isUnwritten:
		return c.remarkOnUnwritten(o, "level")
	case o.Effort.Wanted.Clamp != "" || o.Effort.Wanted.Loss != "":
		return title + ": " + cmp.Or(o.Effort.Wanted.Loss, o.Effort.Wanted.Clamp)
	}
	return ""
}

// remarkOnLive is the remark for an agent that only live can reach.
func (c affectedAgents) remarkOnLive() string {
	if configUnknownToLive(c.ws) != "" {
		return "this will not arrive on " + c.after.Host.Title + ", because only live can carry it, from your usual config"
	}
	return "only `" + c.ws.Advice("live", "on") + "` can carry this to " + c.after.Host.Title
}

// remarkOnUnwritten is the remark for an agent whose file the edit has left out, and that a sync would write. what is
// "level" or "model".
func (c affectedAgents) remarkOnUnwritten(o agents.Outcome, what string) string {
	remark := fmt.Sprintf("the %s will not arrive on %s", what, c.after.Host.Title)
	problem := agents.ProblemOf(c.ws, agents.ViewOf(c.ws, c.after.Host), o)
	if problem.Fix == nil {
		return remark + ", because " + problem.Message
	}
	remark += "; run `" + workspace.CommandLine(problem.Fix) + "` to write it"
	if !o.Target.IsLocal() && c.path != c.ws.HomeConfigPath() {
		remark += " for every project, with all the rest of this project's policy; or pass --global to write it alone"
	}
	return remark + c.liveHint(o)
}

// liveWouldHelp reports whether live is off, and would reach the agent if it were on.
func (c affectedAgents) liveWouldHelp(o agents.Outcome) bool {
	return c.after.Live == decide.LiveOff && c.after.LiveReaches(o.Facts())
}

// liveHint returns a clause that suggests turning live on, or "" if that would not help.
func (c affectedAgents) liveHint(o agents.Outcome) string {
	if !c.liveWouldHelp(o) {
		return ""
	}
	return ", or run `" + c.ws.Advice("live", "on") + "` to carry it"
}

// remarkOnSetup is remarkOn for fast mode and for gsd-core's model keys, which only an install writes into a file.
func (c affectedAgents) remarkOnSetup(o agents.Outcome) string {
	before, after := c.decideBoth(o.HostAgent, decide.NewFile{})
	hasChanged := before.Setup.Pin != after.Setup.Pin || before.Setup.Fast != after.Setup.Fast
	isNamed := c.namesAgent(o.Spec) && c.Value != nil
	switch {
	case o.Origin == inventory.GSDCore && c.Key.Drives() == resolver.DrivesPin:
		return "" // gsd-core's workflows read the key themselves
	case o.Origin != inventory.Installed && isNamed:
		return fmt.Sprintf("%s will not arrive on %s, because it reaches only the agents that install writes; "+
			"`set AGENT --model` reaches any", c.Key, c.after.Host.Title)
	case o.Origin != inventory.Installed:
		return ""
	case hasChanged:
		command := workspace.CommandLine(c.ws.CommandFor(o.Target, "install"))
		return "run `" + command + "` to carry this to " + c.after.Host.Title
	case isNamed || len(after.Setup.Notes) > len(before.Setup.Notes):
		return strings.Join(after.Setup.Notes, "; ")
	}
	return ""
}

// remarkOnModel is remarkOn for a key of effort.agent_models that names this host and this agent.
func (c affectedAgents) remarkOnModel(o agents.Outcome, isPlanned bool) string {
	title := c.after.Host.Title
	inForce := c.ws.Config.AgentModel(o.Spec, c.after.Host.ID)
	isUnwritten := o.State == decide.Stale && !isPlanned && !c.NoSync
	hasNoLevel := o.Effort.Wanted.Written == "" && !o.File.HasEffort && o.Effort.Follows != host.Nothing
	switch {
	case inForce.Source != c.ws.Config.Value(c.Key).Source:
		return fmt.Sprintf("%s still wins, with %s", inForce.Source, inForce.Value)
	case !c.after.Host.AcceptsChoice(c.ws.Config, inForce.Value):
		return fmt.Sprintf("%s cannot take the model %q", title, inForce.Value)
	case o.State == decide.NeedsLive && c.after.Live == decide.LiveOff:
		return c.remarkOnLive()
	case isUnwritten && o.ModelInFile != inForce.Value:
		return c.remarkOnUnwritten(o, "model")
	case o.State != decide.InStep && o.State != decide.Stale:
		return title + ": " + o.Summary()
	case o.Origin == inventory.GSDCore && c.after.Host.Live != nil && c.after.Host.Live.BeatsFiles:
		return "on " + title + ", a model that gsd-core's workflows name when they start the agent beats this one; " +
			"they take it from model_profile and model_overrides"
	case hasNoLevel && c.after.Live != decide.LiveLoads:
		return "a new model may start at its own default effort on " + title + ", which can be above your session's; " +
			"give the agent a level too" + c.liveHint(o)
	}
	return ""
}

// remarkOnCeiling is remarkOn for effort.ceiling. It has a remark for an agent that runs above the ceiling, and for one
// that may do so because its level cannot be predicted.
func (c affectedAgents) remarkOnCeiling(o agents.Outcome, isPlanned bool) string {
	if isPlanned || o.State == decide.Hidden {
		return ""
	}
	isUnpredictable := o.Effort.Follows != "" && o.Effort.Follows != host.Nothing
	mayBeAbove := isUnpredictable && o.Effort.AtMost == ""
	if !o.Effort.IsAboveCeiling && !mayBeAbove {
		return ""
	}
	remark := "the ceiling does not reach every agent on " + c.after.Host.Title
	withLive := agents.ViewOf(c.ws, c.after.Host).WithLive().Outcome(o.HostAgent).Effort
	liveChangesLevel := withLive.ByLive && withLive.Sent != o.Effort.Sent
	if withLive.AtMost != "" || liveChangesLevel {
		return remark + "; `" + c.ws.Advice("live", "on") + "` caps these too"
	}
	if o.Cause.Kind == decide.OutOfScope {
		return remark + ": " + o.Reason()
	}
	return remark + "; give these a level"
}

// remarksOnSkills returns the problems that keep the new level from the skills that match the name or glob.
func (c change) remarksOnSkills(pattern string) []string {
	skills, _ := agents.NamedSkills(c.ws, []string{pattern}) // a skill that does not exist needs no remark
	var remarks []string
	for _, problem := range agents.Problems(c.ws, skills) {
		note := generator.Note{Message: problem.Host.Title + ": " + problem.String(), Agents: problem.Agents}
		remarks = append(remarks, note.String())
	}
	return remarks
}

// turnsSaverOn reports whether the change sets one of the saver's keys, and the saver is then on.
func (c change) turnsSaverOn() bool {
	return c.Value != nil && c.Key.Drives() == resolver.DrivesSaver && c.ws.Config.Saver().IsOn()
}

// remarksOnSaver returns what keeps the saver from working.
func (c change) remarksOnSaver() (remarks []string) {
	if c.Value == nil {
		return nil
	}
	if !c.turnsSaverOn() {
		remarks = append(remarks, fmt.Sprintf("%s has no effect until effort.saver.from is set", c.Key))
	}
	for _, problem := range agents.SaverProblems(c.ws) {
		remarks = append(remarks, problem.Host.Title+": "+problem.String())
	}
	if len(agents.SaverGaps(c.ws)) > 0 {
		remarks = append(remarks, "the saver cannot reach every agent; `"+c.ws.Advice("status")+"` says which")
	}
	for _, name := range c.ws.Config.Saver().Keep.Value {
		if _, err := agents.NamedSkills(c.ws, []string{name}); err != nil && agents.CheckExists(c.ws, name) != nil {
			remarks = append(remarks, fmt.Sprintf("effort.saver.keep has %q, which matches no agent or skill here", name))
		}
	}
	return remarks
}
