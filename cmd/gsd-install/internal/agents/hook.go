package agents

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// AnswerLive returns the effort and the model that one spawn or skill should run with, for the extension that asked.
// The zero Answer changes nothing.
func AnswerLive(ws *workspace.Workspace, h *host.Host, question host.Question, now time.Time) host.Answer {
	view := ViewOf(ws, h).WithLive() // the question proves that the host runs the extension
	if whatStopsLive(ws, view) != "" {
		return host.Answer{}
	}
	spawn := spawnOf(question)
	var window host.Window
	window, spawn.IsQuotaLow = view.lowQuota(question, now)
	var d decide.Decision
	if skill, ok := view.decidingSkill(question); ok {
		d.Effort = view.Decider.Decide(skill.Facts(), decide.SkillUse{Turn: spawn}).Effort
	} else if question.Agent != "" {
		agent := view.runningAgent(question.Agent)
		if question.SessionLog != "" && (spawn.IsQuotaLow || needsSessionEffort(ws.Config, h, agent.Spec)) {
			spawn.SessionEffort = effortInLog(ws, h, question.SessionLog)
		}
		d = view.Decider.Decide(agent.Facts(), spawn)
	}
	answer := host.Answer{Effort: d.Effort.Live}
	if d.Model.ByLive {
		answer.Model = d.Model.Wanted
	}
	if d.Effort.IsSaved {
		answer.Notice = view.saversNotice(window, d.Effort.Live, now)
	}
	return answer
}

// whatStopsLive returns the fault that keeps live from changing any agent of the host, or "" if there is none.
func whatStopsLive(ws *workspace.Workspace, view View) string {
	switch {
	case ws.ConfigErr != nil:
		return "a config file is broken"
	case len(view.Errors) > 0:
		// Without its manifest, an agent of ours cannot be told from someone else's.
		return "a manifest is damaged"
	}
	return ""
}

// needsSessionEffort reports whether the answer can depend on the session's effort, which is slow to read from its log.
// It can if a ceiling may have to lower that effort, or if the agent has to keep it on a new model.
func needsSessionEffort(config *resolver.Config, h *host.Host, agent resolver.Agent) bool {
	return config.Ceiling().IsSet() || config.AgentModel(agent, h.ID).IsSet()
}

// decidingSkill returns the skill that decides the turn's effort: the latest one that has a level, of its own or from
// the config. If none has, an agent's turn is decided as that agent, and ok is false. The session's own turn is then
// decided as its first skill, so that the ceiling still applies.
func (v View) decidingSkill(question host.Question) (skill inventory.HostAgent, ok bool) {
	for _, used := range slices.Backward(question.Skills) {
		skill = v.UsedSkill(used)
		if used.Effort != "" || v.Decider.Config.SkillEffort(skill.Spec).Value.Rank() >= 0 {
			return skill, true
		}
	}
	return skill, len(question.Skills) > 0 && question.Agent == ""
}

// UsedSkill returns a skill from the name and the effort that the host reported, without looking for its file.
func (v View) UsedSkill(used host.UsedSkill) inventory.HostAgent {
	found := host.Skill{Name: used.Name, File: host.File{Effort: string(used.Effort), HasEffort: used.Effort != ""}}
	// A command in a subfolder has a colon in its name too.
	if plugin, _, hasColon := strings.Cut(used.Name, ":"); hasColon && v.hasPlugin(plugin) {
		found.Plugin = plugin
	}
	return inventory.SkillOf(v.Host, found).HostAgent
}

func (v View) hasPlugin(name string) bool {
	return slices.ContainsFunc(v.Settings.Plugins, func(plugin host.Plugin) bool { return plugin.Name == name })
}

// spawnOf translates the question for the Decider. It sorts the offered levels, and drops any that are unknown.
func spawnOf(question host.Question) decide.Spawn {
	return decide.Spawn{
		Model:         question.Model,
		RunsOn:        question.RunsOn,
		SessionModel:  question.SessionModel,
		Effort:        question.Effort,
		CallersEffort: question.CallersEffort,
		SessionEffort: question.SessionEffort,
		Attempt:       cmp.Or(attemptInTask(question.Task), attemptInTaskName(question.TaskName)),
		IsScripted:    question.IsScripted,
		IsFork:        len(question.Skills) > 0,
		Offered: slices.DeleteFunc(resolver.Levels(), func(level resolver.Effort) bool {
			return !slices.Contains(question.Offered, level)
		}),
	}
}

// effortInLog returns the effort of the session that writes the log at path, or "" if the log cannot be read.
func effortInLog(ws *workspace.Workspace, h *host.Host, path string) resolver.Effort {
	log, err := ws.Open(path)
	if err != nil {
		return ""
	}
	defer log.Close()
	return h.Live.SessionEffort(log)
}

// attemptInTaskName returns N if the name ends in _attempt_N, and otherwise nil. This form of the mark is for a host
// that does not show the hook the task itself.
func attemptInTaskName(name string) *int {
	const mark = "_attempt_"
	if at := strings.LastIndex(name, mark); at >= 0 {
		return attemptInTask("[attempt " + name[at+len(mark):] + "]")
	}
	return nil
}

// attemptInTask returns N if the task starts with [attempt N], in any letter case, and otherwise nil.
func attemptInTask(task string) *int {
	const maxBytes = 100 // a task can be very long, and only its start matters
	start := task[:min(len(task), maxBytes)]
	rest, isMarked := strings.CutPrefix(strings.ToLower(strings.TrimSpace(start)), "[attempt ")
	number, _, isClosed := strings.Cut(rest, "]")
	if !isMarked || !isClosed {
		return nil
	}
	attempt, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil || attempt < 0 {
		return nil
	}
	return &attempt
}
