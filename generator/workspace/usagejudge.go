package workspace

import (
	"cmp"
	"path/filepath"
	"strings"

	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/usage"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/logs"
	"gsd-install/resolver"
)

// A usageJudge says what the policy gives today in the folder that a request was made in. It keeps only the workspace
// of the latest folder, so it is to be asked folder by folder.
type usageJudge struct {
	*Workspace
	there    *Workspace
	verdicts map[usage.Context]usage.Verdict
}

func (j *usageJudge) verdict(context usage.Context) usage.Verdict {
	context.Spawn = ""
	context.Effort = ""
	if verdict, isKnown := j.verdicts[context]; isKnown {
		return verdict
	}
	here := j.locate(context.Dir)
	verdict := usage.Verdict{Project: cmp.Or(here.Project, context.Dir)}
	host := hosts.ForRuntime(context.Host)
	model := resolver.Model(strings.TrimPrefix(context.Provider+"/"+string(context.Model), "/"))
	switch {
	case context.Skill != "" && (context.Agent == usage.Main || context.Agent == logs.OfSkill(context.Skill)):
		verdict.Wanted = j.configured(here).judgeFor(host).wantedOfSkill(context.Skill, model)
	case !strings.HasPrefix(context.Agent, "("):
		d := j.configured(here).decideRequest(host, context.Agent, model)
		verdict.Wanted = d.Effort.Sent
		verdict.WantedModel = d.Model.Wanted
		verdict.IsOffModel = isOffModel(host, d, model)
	}
	j.verdicts[context] = verdict
	return verdict
}

func isOffModel(host *hosts.Host, d decide.Decision, ranOn resolver.Model) bool {
	if d.Model.Wanted == "" || d.Model.Wanted.IsInherit() || hostdef.IsModel(host, d.Model.Wanted, ranOn) {
		return false
	}
	return d.State != InStep || !hostdef.IsModel(host, d.Model.Sent, ranOn) // a setting may say what an alias means
}

// locate gives the workspace of a folder, which need no longer exist.
func (j *usageJudge) locate(dir string) *Workspace {
	env := j.Environment
	env.Dir = j.Absolute(cmp.Or(dir, j.Home))
	absolute := func(given string) string {
		if given == "" {
			return ""
		}
		return j.Absolute(given)
	}
	options := Options{
		Hosts:     j.options.Hosts,
		Home:      absolute(j.options.Home),
		Config:    absolute(j.options.Config),
		ConfigDir: absolute(j.options.ConfigDir),
	}
	here, _ := Locate(env, options) // only options that are left out here can fail it
	return here
}

// configured gives a workspace with the config of this one. A folder that is gone has the policy of the nearest one
// above it.
func (j *usageJudge) configured(here *Workspace) *Workspace {
	dir := here.Cwd
	for !j.Disk.IsDir(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	if j.there == nil || j.there.Cwd != dir {
		j.there = j.locate(dir)
		if err := j.there.LoadConfig(); err != nil {
			j.warn(err.Error() + " (going on without this file)")
		}
	}
	return j.there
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
