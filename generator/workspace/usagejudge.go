package workspace

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/usage"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/logs"
	"gsd-install/resolver"
)

// A question is what a verdict depends on.
type question struct {
	host              resolver.Runtime
	model             resolver.Model
	agent, skill, dir string
}

func questionOf(context usage.Context) question {
	model := context.Model
	if context.Provider != "" {
		model = resolver.Model(context.Provider) + "/" + model
	}
	return question{context.Host, model, context.Agent, context.Skill, context.Dir}
}

// verdictsOn says what the policy gives today in the folder that each request was made in. A folder's workspace is
// dropped once it has answered, so that memory does not grow with the folders.
func (w *Workspace) verdictsOn(requests []usage.Request) func(usage.Context) usage.Verdict {
	verdicts, byFolder := map[question]usage.Verdict{}, map[string][]*usage.Context{}
	for _, request := range requests {
		asked := questionOf(*request.Context)
		if _, isAsked := verdicts[asked]; !isAsked {
			verdicts[asked] = usage.Verdict{}
			folder := w.nearestFolder(cmp.Or(asked.dir, w.Home))
			byFolder[folder] = append(byFolder[folder], request.Context)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		there := w.movedTo(folder)
		if err := there.LoadConfig(); err != nil {
			w.warn(err.Error() + " (going on without this file)")
		}
		for _, context := range byFolder[folder] {
			asked := questionOf(*context)
			verdicts[asked] = there.verdict(asked)
		}
	}
	return func(context usage.Context) usage.Verdict { return verdicts[questionOf(context)] }
}

// nearestFolder gives the folder itself or, if it is gone, the nearest one above it.
func (w *Workspace) nearestFolder(dir string) string {
	dir = w.Absolute(dir)
	for !w.Disk.IsDir(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// movedTo gives the workspace of another working folder.
func (w *Workspace) movedTo(dir string) *Workspace {
	env := w.Environment
	env.Dir = dir
	absolute := func(given string) string {
		if given == "" {
			return ""
		}
		return w.Absolute(given)
	}
	there, _ := Locate(env, Options{ // only options that are left out here can fail it
		Hosts:     w.options.Hosts,
		Home:      absolute(w.options.Home),
		Config:    absolute(w.options.Config),
		ConfigDir: absolute(w.options.ConfigDir),
	})
	return there
}

func (w *Workspace) verdict(asked question) usage.Verdict {
	verdict := usage.Verdict{Project: asked.dir}
	if w.IsInAProject() {
		verdict.Project = w.Project
	}
	host := hosts.ForRuntime(asked.host)
	switch {
	case asked.skill != "" && (asked.agent == usage.Main || asked.agent == logs.OfSkill(asked.skill)):
		verdict.Wanted = w.judgeFor(host).wantedOfSkill(asked.skill, asked.model)
	case !strings.HasPrefix(asked.agent, "("):
		d := w.decideRequest(host, asked.agent, asked.model)
		verdict.Wanted = d.Effort.Sent
		verdict.WantedModel = d.Model.Wanted
		verdict.IsOffModel = isOffModel(host, d, asked.model)
	}
	return verdict
}

func isOffModel(host *hosts.Host, d decide.Decision, ranOn resolver.Model) bool {
	if d.Model.Wanted == "" || d.Model.Wanted.IsInherit() || hostdef.IsModel(host, d.Model.Wanted, ranOn) {
		return false
	}
	return d.State != InStep || !hostdef.IsModel(host, d.Model.Sent, ranOn) // a setting may say what an alias means
}

func (w *Workspace) decideRequest(host *hosts.Host, name string, model resolver.Model) decide.Decision {
	agent, isKnown := w.find(host, name)
	if !isKnown {
		agent = inventory.Unlisted(host, name)
	}
	return w.judgeFor(host).decide(agent, decide.PastRequest{Model: model})
}

func (j judge) wantedOfSkill(name string, model resolver.Model) resolver.Effort {
	skill := j.usedSkill(hostdef.UsedSkill{Name: name})
	return j.Host.Sent(j.decide(skill, decide.SkillUse{Turn: decide.Spawn{RunsOn: model}}).Effort.Wanted.Level, model)
}
