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

// A question is what a verdict depends on.
type question struct {
	host              resolver.Runtime
	model             resolver.Model
	agent, skill, dir string
}

func questionOf(context logs.Context) question {
	model := context.Model
	if context.Provider != "" {
		model = resolver.Model(context.Provider) + "/" + model
	}
	return question{context.Host, model, context.Agent, context.Skill, context.Dir}
}

// verdictsOn says what the policy gives today in the folder that each request was made in. A folder's workspace is
// dropped once it has answered, so that memory does not grow with the folders.
func verdictsOn(ws *workspace.Workspace, requests []Request) func(logs.Context) Verdict {
	verdicts, byFolder := map[question]Verdict{}, map[string][]*logs.Context{}
	for _, request := range requests {
		asked := questionOf(*request.Context)
		if _, isAsked := verdicts[asked]; !isAsked {
			verdicts[asked] = Verdict{}
			folder := nearestFolder(ws, cmp.Or(asked.dir, ws.Home))
			byFolder[folder] = append(byFolder[folder], request.Context)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		there := movedTo(ws, folder)
		if err := there.LoadConfig(); err != nil {
			ws.Warn(err.Error() + " (going on without this file)")
		}
		for _, context := range byFolder[folder] {
			asked := questionOf(*context)
			verdicts[asked] = verdictOn(there, asked)
		}
	}
	return func(context logs.Context) Verdict { return verdicts[questionOf(context)] }
}

// nearestFolder gives the folder itself or, if it is gone, the nearest one above it.
func nearestFolder(ws *workspace.Workspace, dir string) string {
	dir = ws.Absolute(dir)
	for !ws.Disk.IsDir(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// movedTo gives the workspace of another working folder.
func movedTo(ws *workspace.Workspace, dir string) *workspace.Workspace {
	env := ws.Environment
	env.Dir = dir
	absolute := func(given string) string {
		if given == "" {
			return ""
		}
		return ws.Absolute(given)
	}
	there, _ := workspace.Locate(env, workspace.Options{ // only options that are left out here can fail it
		Hosts:     ws.Options.Hosts,
		Home:      absolute(ws.Options.Home),
		Config:    absolute(ws.Options.Config),
		ConfigDir: absolute(ws.Options.ConfigDir),
	})
	return there
}

func verdictOn(ws *workspace.Workspace, asked question) Verdict {
	verdict := Verdict{Project: asked.dir}
	if ws.IsInAProject() {
		verdict.Project = ws.Project
	}
	h := hosts.ForRuntime(asked.host)
	switch {
	case asked.skill != "" && (asked.agent == logs.Main || asked.agent == logs.OfSkill(asked.skill)):
		verdict.Wanted = wantedOfSkill(agents.ViewOf(ws, h), asked.skill, asked.model)
	case !strings.HasPrefix(asked.agent, "("):
		d := decideRequest(ws, h, asked.agent, asked.model)
		verdict.Wanted = d.Effort.Sent
		verdict.WantedModel = d.Model.Wanted
		verdict.IsOffModel = isOffModel(h, d, asked.model)
	}
	return verdict
}

func isOffModel(h *host.Host, d decide.Decision, ranOn resolver.Model) bool {
	if d.Model.Wanted == "" || d.Model.Wanted.IsInherit() || host.IsModel(h, d.Model.Wanted, ranOn) {
		return false
	}
	return d.State != decide.InStep || !host.IsModel(h, d.Model.Sent, ranOn) // a setting may say what an alias means
}

func decideRequest(ws *workspace.Workspace, h *host.Host, name string, model resolver.Model) decide.Decision {
	agent, isKnown := agents.Find(ws, h, name)
	if !isKnown {
		agent = inventory.Unlisted(h, name)
	}
	return agents.ViewOf(ws, h).Decider.Decide(agent.Facts(), decide.PastRequest{Model: model})
}

func wantedOfSkill(view agents.View, name string, model resolver.Model) resolver.Effort {
	skill := view.UsedSkill(host.UsedSkill{Name: name})
	return view.Host.Sent(
		view.Decider.Decide(skill.Facts(), decide.SkillUse{Turn: decide.Spawn{RunsOn: model}}).Effort.Wanted.Level,
		model,
	)
}
