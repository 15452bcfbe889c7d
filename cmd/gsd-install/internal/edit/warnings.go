package edit

import (
	"fmt"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// configUnknownToLive returns the file that --config names, unless that is one of those that live reads.
func configUnknownToLive(ws *workspace.Workspace) string {
	named := ws.ConfigFiles.Project.Path
	if !ws.ConfigFiles.IsProjectExplicit || ws.Disk.IsSameFile(named, ws.HomeConfigPath()) ||
		ws.Disk.IsSameFile(named, workspace.ProjectConfigPath(ws.ConfigRoot)) {
		return ""
	}
	return named
}

// warnOfConfigUnknownToLive warns if files were written from a config that --config names, while live overrides them
// with the usual config.
func warnOfConfigUnknownToLive(ws *workspace.Workspace, targets []inventory.Target) {
	named := configUnknownToLive(ws)
	if named == "" {
		return
	}
	for _, h := range workspace.HostsOf(targets) {
		if h.Live != nil && h.Live.BeatsFiles && agents.ViewOf(ws, h).Decider.Live == decide.LiveLoads {
			ws.Warn(fmt.Sprintf("live is on for %s, and sends your usual config's levels in place of those of %s; "+
				"`%s` lets the files decide", h.Title, named, ws.Advice("live", "off")))
		}
	}
}

// warnOfAgentsAboveCeiling names the agents that a project's install leaves above the user's own ceiling, which does
// not shape the project's files. That includes those that the project lets follow the session.
func warnOfAgentsAboveCeiling(ws *workspace.Workspace, plan generator.Plan) {
	ceiling := ws.Config.Ceiling()
	if !ceiling.IsSet() {
		return
	}
	followsSession := map[string]bool{}
	for _, agent := range plan.Agents {
		followsSession[agent.Name] = ceiling.Forbids(ws.Config.Effort(agent))
	}
	for _, folder := range plan.Folders {
		var notes generator.Notes
		for _, step := range folder.Steps {
			isAbove := ceiling.IsExceededBy(resolver.Effort(step.To))
			if !step.IsAgent || !isAbove && (step.To != "" || !followsSession[step.Agent]) {
				continue
			}
			if advice := adviceForCeiling(ws, folder.Host, isAbove); advice != "" {
				notes.Add(step.Agent, fmt.Sprintf("%s: these agents can run above your ceiling of %s, "+
					"which does not shape their files; %s", folder.Host.Title, ceiling.Value, advice))
			}
		}
		for _, note := range notes.List {
			ws.Warn(note.String())
		}
	}
}

// adviceForCeiling says what holds an agent on the host to the ceiling, if anything can. It returns "" if live does so
// already.
func adviceForCeiling(ws *workspace.Workspace, h *host.Host, fileHasLevel bool) string {
	switch {
	case h.Live == nil:
		return "nothing else can set their level there"
	case fileHasLevel && !h.Live.BeatsFiles:
		return "there an agent's file beats live"
	case agents.ViewOf(ws, h).Decider.Live == decide.LiveLoads:
		return ""
	}
	return "`" + ws.Advice("live", "on") + "` holds them to it"
}

// warnOfClashes warns about the host's settings that override an installed agent, and about other agents of the same
// name that the host runs instead.
func warnOfClashes(ws *workspace.Workspace, folder *generator.FolderPlan) {
	snapshot := ws.Snapshot(folder.Host).With(folder.Target)
	if folder.Host.Carrier.Channel == host.InSettings {
		agents.WarnOfOverrides(ws, snapshot, folder.Target, nil)
	}
	if snapshot.IsAllOurs() {
		return
	}
	for _, agent := range snapshot.AllNamesOnly() {
		if agent.Target.Dir == folder.Dir && agent.ShadowedBy != nil && agent.Origin == inventory.Installed {
			agents.WarnOfShadowing(ws, agent)
		}
	}
}

// withUnmatchedKeys returns the plan with a warning for each per-agent key of the config that matches no agent on any
// host.
func withUnmatchedKeys(ws *workspace.Workspace, plan generator.Plan) generator.Plan {
	if ws.Config.MatchesEveryOverride(plan.Agents) {
		return plan
	}
	for _, warning := range agents.UnmatchedOverrides(ws, plan.Agents, ws.PresentHosts()) {
		plan.Warnings = append(plan.Warnings, templates.Problem{Message: warning})
	}
	return plan
}
