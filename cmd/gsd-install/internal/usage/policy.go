package usage

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// A policyKey has the parts of a request's context that its Policy depends on.
type policyKey struct {
	host              resolver.Runtime
	model             resolver.Model
	agent, skill, dir string
}

func policyKeyOf(context logs.Context) policyKey {
	return policyKey{context.Host, modelOnHost(context), context.Agent, context.Skill, context.Dir}
}

// modelOnHost returns the model as the host's own files name it.
func modelOnHost(context logs.Context) resolver.Model {
	if context.Provider == "" {
		return context.Model
	}
	return resolver.Model(context.Provider) + "/" + context.Model
}

// lookUpPolicies returns a function that returns the Policy for the context of any of the requests, under the config of
// the folder that the request was made in. It loads one folder's workspace at a time and then drops it, so that memory
// does not grow with the number of folders.
func lookUpPolicies(ws *workspace.Workspace, requests []Request) func(logs.Context) Policy {
	policies := map[policyKey]Policy{}
	byFolder := map[string][]*logs.Context{}
	for _, request := range requests {
		key := policyKeyOf(*request.Context)
		if _, isKnown := policies[key]; !isKnown {
			policies[key] = Policy{} // filled in below
			folder := nearestFolder(ws, cmp.Or(key.dir, ws.Home))
			byFolder[folder] = append(byFolder[folder], request.Context)
		}
	}
	listings := inventory.GlobalListings{}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		folderWS := workspaceIn(ws, folder)
		folderWS.GlobalListings = listings
		if err := folderWS.LoadConfig(); err != nil {
			ws.Warn(err.Error() + " (going on without this file)")
		}
		for _, context := range byFolder[folder] {
			key := policyKeyOf(*context)
			policies[key] = policyFor(folderWS, key)
		}
	}
	return func(context logs.Context) Policy { return policies[policyKeyOf(context)] }
}

// nearestFolder returns dir or, if it no longer exists, its nearest parent that does.
func nearestFolder(ws *workspace.Workspace, dir string) string {
	dir = ws.Absolute(dir)
	for !ws.Disk.IsDir(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// workspaceIn returns a workspace like ws, but with dir as its working folder.
func workspaceIn(ws *workspace.Workspace, dir string) *workspace.Workspace {
	env := ws.Environment
	env.Dir = dir
	absolute := func(path string) string {
		if path == "" {
			return ""
		}
		return ws.Absolute(path)
	}
	// Locate can fail only because of options that are left out here.
	folderWS, _ := workspace.Locate(env, workspace.Options{
		Hosts:     ws.Options.Hosts,
		Home:      absolute(ws.Options.Home),
		Config:    absolute(ws.Options.Config),
		ConfigDir: absolute(ws.Options.ConfigDir),
	})
	return folderWS
}

// policyFor returns the Policy for a key, under the config of ws.
func policyFor(ws *workspace.Workspace, key policyKey) Policy {
	policy := Policy{Project: key.dir}
	if ws.IsInAProject() {
		policy.Project = ws.Project
	}
	h := hosts.ForRuntime(key.host)
	policy.unsent = unsentLevels(ws, h, key.model)
	isSkill := key.skill != "" && (key.agent == logs.Main || key.agent == logs.SkillAgentName(key.skill))
	isAgent := !strings.HasPrefix(key.agent, "(") // a name such as (main) or (advisor) is not a real agent
	switch {
	case isSkill:
		view := agents.ViewOf(ws, h)
		skill := view.UsedSkill(host.UsedSkill{Name: key.skill})
		policy.Wanted = skillLevel(view, skill, key.model)
		policy.Saved = savedLevel(view, skill, key.model)
	case isAgent:
		view := agents.ViewOf(ws, h)
		agent, isKnown := agents.Find(ws, h, key.agent)
		if !isKnown {
			agent = inventory.Unlisted(h, key.agent) // it no longer exists
		}
		d := view.Decider.Decide(agent.Facts(), decide.PastRequest{Model: key.model})
		policy.IsProjectsChoice = d.Effort.Source.Kind == resolver.AgentOverride && !ws.Config.IsFromHome(d.Effort.Source)
		policy.AgentFile = agent.Path
		policy.Saved = savedLevel(view, agent, key.model)
		policy.Wanted = d.Effort.Sent
		policy.WantedModel = d.Model.Wanted
		policy.IsOffModel = isOffModel(h, d, key.model)
	}
	return policy
}

// unsentLevels returns the levels that the model is known to lack, if the host would log them all the same.
func unsentLevels(ws *workspace.Workspace, h *host.Host, model resolver.Model) []resolver.Effort {
	if !h.Logs.HasAskedLevel {
		return nil
	}
	offered, isKnown := ws.Snapshot(h).Settings.HostFor(model).Models.Listed(model)
	if !isKnown {
		return nil
	}
	isOffered := func(level resolver.Effort) bool { return slices.Contains(offered, level) }
	return slices.DeleteFunc(resolver.Levels(), isOffered)
}

// forgetUnsentLevels takes the level out of each request whose log names one that did not reach the model. What was
// sent in its place is not known.
func forgetUnsentLevels(requests []Request, policyOf func(logs.Context) Policy) {
	logsAskedLevel := map[resolver.Runtime]bool{}
	for _, h := range hosts.All() {
		logsAskedLevel[h.ID] = h.Logs.HasAskedLevel
	}
	for _, request := range requests {
		if logsAskedLevel[request.Host] && slices.Contains(policyOf(*request.Context).unsent, request.Effort) {
			request.Effort = ""
		}
	}
}

// isOffModel reports whether a request ran on a model other than the one that the policy gives.
func isOffModel(h *host.Host, d decide.Decision, ranOn resolver.Model) bool {
	if d.Model.Wanted == "" || d.Model.Wanted.IsInherit() || host.IsModel(h, d.Model.Wanted, ranOn) {
		return false
	}
	// The wanted model may be an alias that one of the user's settings maps to the model that ran.
	hasWanted := d.Model.ByLive || d.Model.Written == d.Model.Wanted
	isWhatAliasMeans := hasWanted && (d.State == decide.InStep || !d.Cause.IsAboutModel) &&
		host.IsModel(h, d.Model.Sent, ranOn)
	return !isWhatAliasMeans
}

// savedLevel returns the level that the saver may have sent for an agent or a skill, or "" if it cannot have lowered
// it.
func savedLevel(view agents.View, agent inventory.HostAgent, model resolver.Model) resolver.Effort {
	if view.Decider.Live == decide.LiveOff {
		return ""
	}
	return view.Settings.HostFor(model).Sent(view.Decider.SaversLevel(agent.Facts(), model), model)
}

// skillLevel returns the level that the policy gives a skill, in the form in which the host sends it to the model.
func skillLevel(view agents.View, skill inventory.HostAgent, model resolver.Model) resolver.Effort {
	decision := view.Decider.Decide(skill.Facts(), decide.SkillUse{Turn: decide.Spawn{RunsOn: model}})
	return view.Settings.HostFor(model).Sent(decision.Effort.Wanted.Level, model)
}
