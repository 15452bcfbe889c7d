package agents

import (
	"fmt"
	"slices"
	"time"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// lowQuota returns the window that has started the saver, and reports whether there is one. A turn in which a kept
// agent or a kept skill takes part has none.
func (v View) lowQuota(question host.Question, now time.Time) (host.Window, bool) {
	saver := v.Decider.Config.Saver()
	if !saver.IsOn() || !v.Host.Live.SeesQuota() {
		return host.Window{}, false
	}
	isKept := func(used host.UsedSkill) bool { return saver.Keeps(v.UsedSkill(used).Spec) }
	hasSkills := len(question.Skills) > 0
	if slices.ContainsFunc(question.Skills, isKept) || hasSkills && question.Agent != "" &&
		saver.Keeps(v.runningAgent(question.Agent).Spec) {
		return host.Window{}, false
	}
	window, exists := v.Host.Live.ReadQuota(v.Surroundings, question, now).Fullest(now)
	return window, exists && window.PercentUsed >= saver.From.Value
}

func (v View) saversNotice(window host.Window, level resolver.Effort, now time.Time) string {
	lowered := "subagents"
	if v.Settings.Skills != nil {
		lowered += " and skills"
	}
	return fmt.Sprintf("gsd-install: %.0f%% of your quota is used, so the saver lowers %s to %s until %s. "+
		"To turn it off: gsd-install config unset effort.saver.from",
		window.PercentUsed, lowered, level, DescribeReset(window, now))
}

// A QuotaReading is the most used window of a host's quota, as the host last logged it.
type QuotaReading struct {
	Host *host.Host
	host.Window
}

// QuotaReadings returns the reading of each host that keeps one on disk, unless its windows have reset since.
func QuotaReadings(ws *workspace.Workspace, now time.Time) (readings []QuotaReading) {
	for _, h := range ws.Hosts() {
		if !h.Live.SeesQuota() {
			continue
		}
		quota := h.Live.ReadQuota(ViewOf(ws, h).Surroundings, host.Question{}, now)
		if window, exists := quota.Fullest(now); exists {
			readings = append(readings, QuotaReading{h, window})
		}
	}
	return readings
}

// DescribeReset returns when the window resets, in the time zone of now.
func DescribeReset(window host.Window, now time.Time) string {
	return window.ResetsAt.In(now.Location()).Format("Mon Jan 2 15:04")
}

// A SaverGap is a host, or some agents of one, that the saver cannot lower.
type SaverGap struct {
	Host *host.Host
	// Agents is empty if the gap is the whole host.
	Agents []string
	Reason string
}

// SaverGaps returns what the saver cannot reach even with live on. It leaves out the agents that are kept, and those
// that are low enough already.
func SaverGaps(ws *workspace.Workspace) (gaps []SaverGap) {
	saver := ws.Config.Saver()
	if !saver.IsOn() {
		return nil
	}
	for _, h := range ws.Hosts() {
		if reason := whyHostIsNotSaved(ws, h); reason != "" {
			gaps = append(gaps, SaverGap{Host: h, Reason: reason})
			continue
		}
		view := ViewOf(ws, h).WithLive()
		for _, agent := range view.All() {
			reason := view.whyNotSaved(view.Outcome(agent))
			at := slices.IndexFunc(gaps, func(gap SaverGap) bool { return gap.Host == h && gap.Reason == reason })
			if at >= 0 {
				gaps[at].Agents = append(gaps[at].Agents, agent.Name)
			} else if reason != "" {
				gaps = append(gaps, SaverGap{h, []string{agent.Name}, reason})
			}
		}
	}
	return gaps
}

// whyHostIsNotSaved returns why the saver could lower none of a host's agents, and otherwise "".
func whyHostIsNotSaved(ws *workspace.Workspace, h *host.Host) string {
	if !h.Live.SeesQuota() {
		return "the host does not tell how much of the quota is used"
	}
	view := ViewOf(ws, h)
	if paysByUse := view.Settings.PaysByUse; paysByUse.IsSet() {
		return paysByUse.String() + " chooses a provider that has no quota"
	}
	if fault := whatStopsLive(ws, view); fault != "" {
		return "live does nothing while " + fault
	}
	return ""
}

// whyNotSaved returns why the saver could not lower an agent that may run above its ceiling, and otherwise "".
func (v View) whyNotSaved(o Outcome) string {
	saver := v.Decider.Config.Saver()
	isLowEnough := o.Effort.Follows == host.Nothing ||
		o.Effort.Sent != "" && o.Effort.Sent.Rank() <= saver.Ceiling.Value.Rank()
	switch {
	case !o.Runs() || isLowEnough || saver.Keeps(o.Spec):
		return ""
	case o.File.HasEffort && !v.Host.Live.BeatsFiles:
		return "there an effort in the agent's file beats live"
	case o.Origin == inventory.GSDCore && !v.Host.Live.BeatsFiles:
		return "there gsd-core's workflows name the effort when they start an agent"
	case v.Decider.SaversLevel(o.Facts(), "") != "":
		return ""
	case !v.Decider.LiveReaches(o.Facts()):
		return "a setting, or the agent's file, fixes the effort"
	}
	return "the levels of the agent's model are not known"
}

// SaverProblems returns a problem for each host on which the saver is on, and live cannot carry it as things stand.
func SaverProblems(ws *workspace.Workspace) (problems []Problem) {
	for _, h := range ws.Hosts() {
		if !ws.Config.Saver().IsOn() || !h.Live.SeesQuota() {
			continue
		}
		view := ViewOf(ws, h)
		problem := Problem{
			Host: h,
			Kind: ProblemKind(decide.NeedsLive),
			Fix:  ws.Command("live", "on", "--host", string(h.ID)),
		}
		switch {
		case view.Settings.PaysByUse.IsSet():
			continue
		case view.Decider.Live == decide.LiveOff && view.Settings.ExtensionsOff != "":
			problem.Message = "the saver needs live, but the host loads no extension, because " + view.Settings.ExtensionsOff
			problem.Fix = nil
		case view.Decider.Live == decide.LiveOff:
			problem.Message = "the saver does nothing until live is on"
		case view.Live.Lags || view.Live.IsOld:
			problem.Kind = oldLiveProblem
			problem.Message = "an earlier release wrote the extension, which cannot carry the saver; live on renews it"
		default:
			continue
		}
		problems = append(problems, problem)
	}
	return problems
}
