package workspace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// AnswerLive gives what one spawn or skill is to run with. The zero value leaves it as it is.
func (w *Workspace) AnswerLive(host *hosts.Host, question hostdef.Question) hostdef.Answer {
	j := w.judgeFor(host).asIfLive() // it has just asked
	// Beside a damaged manifest, nobody can tell whose agent this is.
	if len(j.Errors) > 0 {
		return hostdef.Answer{}
	}
	spawn := spawnOf(question)
	if skill, decides := j.decidingSkill(question); decides {
		return hostdef.Answer{Effort: j.decide(skill, decide.SkillUse{Turn: spawn}).Effort.Live}
	}
	if question.Agent == "" {
		return hostdef.Answer{}
	}
	agent := j.running(question.Agent)
	if question.SessionLog != "" && (w.Config.Ceiling().IsSet() || w.Config.AgentModel(agent.Agent, host.ID).IsSet()) {
		spawn.SessionEffort = w.effortInLog(host, question.SessionLog)
	}
	d := j.decide(agent, spawn)
	answer := hostdef.Answer{Effort: d.Effort.Live}
	if d.Model.ByLive {
		answer.Model = d.Model.Wanted
	}
	return answer
}

// running gives the agent that the host runs under a name, which no folder need show.
func (j judge) running(name string) Agent {
	if named := j.Named(name); len(named) > 0 && inventory.Runs(named[0]) && named[0].Name == name {
		return named[0]
	}
	return inventory.Unlisted(j.Host, name)
}

// decidingSkill gives the turn's latest skill that has a level. Failing that, an agent decides for itself.
func (j judge) decidingSkill(question hostdef.Question) (skill Agent, decides bool) {
	for _, used := range slices.Backward(question.Skills) {
		skill = j.usedSkill(used)
		if used.Effort != "" || j.policy.InForce.SkillEffort(skill.Agent).Value.Rank() >= 0 {
			return skill, true
		}
	}
	return skill, len(question.Skills) > 0 && question.Agent == ""
}

// usedSkill gives a skill of which only the host's word is known.
func (j judge) usedSkill(used hostdef.UsedSkill) Agent {
	found := hostdef.Skill{Name: used.Name, File: hosts.File{Effort: string(used.Effort), HasEffort: used.Effort != ""}}
	if plugin, _, isQualified := strings.Cut(used.Name, ":"); isQualified && j.hasPlugin(plugin) {
		found.Plugin = plugin
	}
	return inventory.SkillOf(j.Host, found).Agent
}

func (j judge) hasPlugin(name string) bool {
	return slices.ContainsFunc(j.Settings.Plugins, func(plugin hosts.Plugin) bool { return plugin.Name == name })
}

func spawnOf(question hostdef.Question) decide.Spawn {
	return decide.Spawn{
		Model:         question.Model,
		RunsOn:        question.RunsOn,
		SessionModel:  question.SessionModel,
		Effort:        question.Effort,
		CallersEffort: question.CallersEffort,
		SessionEffort: question.SessionEffort,
		Attempt:       cmp.Or(attemptOf(question.Task), attemptOfName(question.TaskName)),
		IsScripted:    question.IsScripted,
		IsFork:        len(question.Skills) > 0,
		Offered: slices.DeleteFunc(resolver.Levels(), func(level resolver.Effort) bool {
			return !slices.Contains(question.Offered, level)
		}),
	}
}

// effortInLog gives "" where the log cannot be read.
func (w *Workspace) effortInLog(host *hosts.Host, path string) resolver.Effort {
	log, err := w.Open(path)
	if err != nil {
		return ""
	}
	defer log.Close()
	return hostdef.PartsOf(host).Live.SessionEffort(log)
}

// attemptOfName reads the _attempt_N that a task's name may end in, for a host that hides the task itself.
func attemptOfName(name string) *int {
	const mark = "_attempt_"
	if at := strings.LastIndex(name, mark); at >= 0 {
		return attemptOf("[attempt " + name[at+len(mark):] + "]")
	}
	return nil
}

// attemptOf reads the [attempt N] that a task may start with.
func attemptOf(task string) *int {
	rest, isMarked := strings.CutPrefix(strings.ToLower(strings.TrimSpace(task[:min(len(task), 100)])), "[attempt ")
	number, _, isClosed := strings.Cut(rest, "]")
	if attempt, err := strconv.Atoi(strings.TrimSpace(number)); isMarked && isClosed && err == nil && attempt >= 0 {
		return &attempt
	}
	return nil
}
