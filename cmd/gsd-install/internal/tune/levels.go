package tune

import (
	"cmp"
	"fmt"
	"slices"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// levelsToTry returns the level that the agent runs at today, and the levels to try. Each effort is replaced by the one
// that the host would really send, so that no two levels are the same to their model.
func levelsToTry(
	ws *workspace.Workspace,
	agent inventory.HostAgent,
	request Request,
) (today Level, levels []Level, err error) {
	view := agents.ViewOf(ws, agent.Target.Host)
	sentLevel := func(effort resolver.Effort, model resolver.Model) Level {
		d := view.Decider.Decide(agent.Facts(), decide.Run{Override: resolver.FromFlag(effort, "--levels"), Model: model})
		sent := view.Settings.HostFor(d.Model.Sent).Sent(d.Effort.Wanted.Level, d.Model.Sent)
		return Level{Effort: cmp.Or(sent, resolver.Inherit), Model: d.Model.Sent}
	}
	current := view.Outcome(agent)
	if current.State == decide.Unreadable {
		return today, nil, fmt.Errorf("%s: %s", agent.Path, current.Summary())
	}
	today = sentLevel(cmp.Or(current.Effort.Sent, resolver.Inherit), current.Model.Sent)
	efforts := request.Efforts
	if len(efforts) == 0 && today.Effort == resolver.Inherit {
		efforts = resolver.Span(resolver.Low, resolver.Medium) // the session's level is not known
	} else if len(efforts) == 0 {
		efforts = resolver.Span(resolver.Minimal, today.Effort)
	}
	for _, model := range append(slices.Clone(request.Models), today.Model) {
		if model != today.Model && !view.Host.AcceptsChoice(ws.Config, model) {
			return today, nil, edit.UnknownModelError(ws.Config, model, []*host.Host{view.Host})
		}
		// Today's effort is always tried on today's model, and on another model unless the user has named the efforts.
		var modelLevels []Level
		if model == today.Model || len(request.Efforts) == 0 {
			modelLevels = append(modelLevels, sentLevel(today.Effort, model))
		}
		for _, effort := range efforts {
			modelLevels = append(modelLevels, sentLevel(effort, model))
		}
		slices.SortStableFunc(modelLevels, func(a, b Level) int { return cmp.Compare(sortRank(a), sortRank(b)) })
		for _, level := range modelLevels {
			if !slices.Contains(levels, level) {
				levels = append(levels, level)
			}
		}
	}
	return today, levels, nil
}

// sortRank orders levels from the lowest effort to the highest, with inherit last.
func sortRank(level Level) int {
	if rank := level.Effort.Rank(); rank >= 0 {
		return rank
	}
	return len(resolver.Levels())
}
