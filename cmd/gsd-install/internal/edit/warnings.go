package edit

import (
	"fmt"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/templates"
)

// warnOfCrossedConfig warns if the home config affects a project's files, or a project's config affects the global
// files. It also calls warnOfConfigUnknownToLive for each target.
func warnOfCrossedConfig(ws *workspace.Workspace, targets []inventory.Target) {
	projectPath, projectShapes := ws.Config.ProjectShapesFiles()
	homePath, homeShapes := ws.Config.HomeShapesFiles()
	for _, target := range targets {
		warnOfConfigUnknownToLive(ws, target.Host)
		switch {
		case target.IsLocal() && homeShapes:
			ws.Warn(homePath + ": your home config shapes this project's agents, and CI will not have it; " +
				"move the keys to " + workspace.ProjectConfig)
		case !target.IsLocal() && projectShapes && !ws.ConfigFiles.IsProjectExplicit &&
			projectShapesGlobalFiles(ws, target.Host):
			ws.Warn(projectPath + ": this project's config shapes your global agents; use --local to keep it to the project")
		}
	}
}

// projectShapesGlobalFiles reports whether the host's global files are written from the whole config. Where live
// overrides the files, they are written from the home config alone.
func projectShapesGlobalFiles(ws *workspace.Workspace, h *host.Host) bool {
	return agents.ViewOf(ws, h).Decider.ConfigForFiles(false) == ws.Config
}

// warnOfConfigUnknownToLive warns if files were written from a config that --config names, while live overrides them
// with the usual config.
func warnOfConfigUnknownToLive(ws *workspace.Workspace, h *host.Host) {
	if !ws.ConfigFiles.IsProjectExplicit || h.Live == nil || !h.Live.BeatsFiles {
		return
	}
	named := ws.ConfigFiles.Project.Path
	isUsual := ws.Disk.IsSameFile(named, ws.HomeConfigPath()) ||
		ws.Disk.IsSameFile(named, workspace.ProjectConfigPath(ws.ConfigRoot))
	if !isUsual && agents.ViewOf(ws, h).Decider.Live == decide.LiveLoads {
		ws.Warn(fmt.Sprintf("live is on for %s, and sends your usual config's levels in place of those of %s; "+
			"`%s` lets the files decide", h.Title, named, ws.Advice("live", "off")))
	}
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
