package agents

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// AnswerLive gives what one spawn or skill is to run with. The zero value leaves it as it is.
func AnswerLive(ws *workspace.Workspace, h *host.Host, question host.Question) host.Answer {
	view := ViewOf(ws, h).WithLive() // it has just asked
	// Beside a damaged manifest, nobody can tell whose agent this is.
	if len(view.Errors) > 0 {
		return host.Answer{}
	}
	spawn := spawnOf(question)
	if skill, decides := view.decidingSkill(question); decides {
		return host.Answer{Effort: view.Decider.Decide(skill.Facts(), decide.SkillUse{Turn: spawn}).Effort.Live}
	}
	if question.Agent == "" {
		return host.Answer{}
	}
	agent := view.running(question.Agent)
	if question.SessionLog != "" && (ws.Config.Ceiling().IsSet() || ws.Config.AgentModel(agent.Spec, h.ID).IsSet()) {
		spawn.SessionEffort = effortInLog(ws, h, question.SessionLog)
	}
	d := view.Decider.Decide(agent.Facts(), spawn)
	answer := host.Answer{Effort: d.Effort.Live}
	if d.Model.ByLive {
		answer.Model = d.Model.Wanted
	}
	return answer
}

// decidingSkill gives the turn's latest skill that has a level. Failing that, an agent decides for itself.
func (v View) decidingSkill(question host.Question) (skill inventory.HostAgent, decides bool) {
	for _, used := range slices.Backward(question.Skills) {
		skill = v.UsedSkill(used)
		if used.Effort != "" || v.Decider.Config.SkillEffort(skill.Spec).Value.Rank() >= 0 {
			return skill, true
		}
	}
	return skill, len(question.Skills) > 0 && question.Agent == ""
}

// UsedSkill gives a skill of which only the host's word is known.
func (v View) UsedSkill(used host.UsedSkill) inventory.HostAgent {
	found := host.Skill{Name: used.Name, File: host.File{Effort: string(used.Effort), HasEffort: used.Effort != ""}}
	if plugin, _, isQualified := strings.Cut(used.Name, ":"); isQualified && v.hasPlugin(plugin) {
		found.Plugin = plugin
	}
	return inventory.SkillOf(v.Host, found).HostAgent
}

func (v View) hasPlugin(name string) bool {
	return slices.ContainsFunc(v.Settings.Plugins, func(plugin host.Plugin) bool { return plugin.Name == name })
}

func spawnOf(question host.Question) decide.Spawn {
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
func effortInLog(ws *workspace.Workspace, h *host.Host, path string) resolver.Effort {
	log, err := ws.Open(path)
	if err != nil {
		return ""
	}
	defer log.Close()
	return h.Live.SessionEffort(log)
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
