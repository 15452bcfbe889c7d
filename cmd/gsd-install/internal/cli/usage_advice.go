package cli

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"gsd-install/cmd/gsd-install/internal/tune"
	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

// printChanges prints the latest changes of an agent's level or model, and what each has saved.
func (a *app) printChanges(changes []usage.Change) {
	const maxChanges = 10
	if len(changes) == 0 {
		return
	}
	a.printf(plain, "")
	a.printf(bold, "Changes")
	for _, change := range changes[:min(len(changes), maxChanges)] {
		before, after := change.Before, change.After
		when := change.At.Format("Jan 2")
		if change.MayBeSavers {
			when += ", perhaps by the saver"
		}
		a.printf(plain, "  %s: %s -> %s on %s", describeSpender(change.Spender), describeSetting(change, before),
			describeSetting(change, after), when)
		a.printf(plain, "    %s -> %s a spawn (%d before, %d after): %s",
			formatEach(before), formatEach(after), before.Spawns, after.Spawns, describeOutcome(change))
	}
	a.printMore(len(changes) - maxChanges)
}

func (a *app) printMore(count int) {
	if count > 0 {
		a.printf(plain, "  --json has %d more.", count)
	}
}

func describeSpender(spender usage.Spender) string {
	return spender.Name() + " on " + hosts.ForRuntime(spender.Host).Title
}

// describeSetting returns those parts of one side's setting that the change has changed.
func describeSetting(change usage.Change, side usage.Sample) string {
	var parts []string
	if change.Before.Model != change.After.Model {
		parts = append(parts, strings.TrimPrefix(string(side.Model), string(change.Host)+"-"))
	}
	if change.Before.Effort != change.After.Effort {
		parts = append(parts, cmp.Or(string(side.Effort), "no effort"))
	}
	return strings.Join(parts, " at ")
}

func formatEach(sample usage.Sample) string {
	if sample.Each == nil {
		return "unknown"
	}
	return formatDollars(*sample.Each)
}

func describeOutcome(change usage.Change) string {
	switch saved := change.Saved(); {
	case saved == nil:
		return "a price is missing"
	case change.HasTooFew():
		return "too few to tell"
	case math.Abs(*saved) < 0.00005:
		return "no difference"
	case *saved < 0:
		return "cost about " + formatDollars(-*saved) + " more"
	default:
		return "saved about " + formatDollars(*saved)
	}
}

// printSuggestions prints the suggestions with the most at stake, each with the command that takes it.
func (a *app) printSuggestions(ws *workspace.Workspace, result usage.Summary, query usage.Query) {
	const maxSuggestions = 6
	shown := result.Suggestions[:min(len(result.Suggestions), maxSuggestions)]
	if len(shown) == 0 {
		return
	}
	a.printf(plain, "")
	a.printf(bold, "Worth trying")
	for _, suggestion := range shown {
		a.printf(plain, "  %s", describeSuggestion(suggestion))
		verb := "set it:"
		if days, paysBack := tune.PaybackDays(suggestion, result.Prices); paysBack {
			payback := "pays for itself in about " + pluralize(int(math.Ceil(days)), "day") + " if that model holds"
			if tune.CanReplay(ws, suggestion.Spender, query.Now) {
				a.printf(plain, "    A test %s.", payback)
				args := []string{"tune", suggestion.Agent, "--models", string(suggestion.Model)}
				if suggestion.Level.Rank() >= 0 {
					args = append(args, "--levels", string(suggestion.Level))
				}
				a.printf(plain, "    try it:  %s", ws.Advice(append(args, "--dry-run")...))
				verb = "or set:"
			} else {
				a.printf(plain, "    A test with tune, on a --tasks file of yours, %s.", payback)
			}
		}
		a.printf(plain, "    %s  %s", verb, workspace.CommandLine(suggestion.Fix))
		if remark := remarkOn(suggestion); remark != "" {
			a.printf(plain, "    %s", remark)
		}
	}
	a.printTotalSaving(shown)
	a.printMore(len(result.Suggestions) - maxSuggestions)
	if slices.ContainsFunc(shown, func(s usage.Suggestion) bool { return s.NeedsLive }) {
		a.printf(
			plain,
			"  An agent whose file gsd-install cannot change, such as a built-in one, also needs: %s",
			ws.Advice("live", "on"),
		)
	}
	a.printf(plain, "  The amounts say nothing of quality, and a cheaper model may need more tokens.")
	if !ws.IsInAProject() {
		a.printf(plain, "  Run this in a project for suggestions about its own agents and gsd-core's.")
	}
}

// printTotalSaving adds up the cheaper models, if there are several. A level's saving would overlap with its agent's
// model's, so it is left out.
func (a *app) printTotalSaving(suggestions []usage.Suggestion) {
	count, total := 0, 0.0
	for _, suggestion := range suggestions {
		if suggestion.Model != "" {
			count++
			total += *suggestion.Saving
		}
	}
	if count > 1 {
		a.printf(plain, "  With all of these models, the same tokens would cost %s less.", formatDollars(total))
	}
}

// remarkOn returns what else a suggestion's command would change, or "".
func remarkOn(s usage.Suggestion) string {
	switch {
	case len(s.OtherHosts) > 0:
		return "That also sets the agent on " + strings.Join(s.OtherHosts, " and ") + "."
	case s.Fix[0] == "config":
		return "That is gsd-core's own profile, which makes its other agents cheaper too."
	case s.Seen.Spawns > 0 && s.Seen.Spawns < usage.FewestSpawns:
		return "Those are too few to rely on."
	case s.TakesNoEffort:
		return "With your provider, that model takes no effort, so a lower level would save nothing more."
	}
	return ""
}

func describeSuggestion(s usage.Suggestion) string {
	who := describeSpender(s.Spender)
	if s.Model != "" {
		return fmt.Sprintf("%s, with %s: the same tokens would cost %s, not %s",
			who, s.Model, formatDollars(s.Cost-*s.Saving), formatDollars(s.Cost))
	}
	if s.Saving == nil {
		return fmt.Sprintf(
			"%s, at %s: the logs cannot tell how much of %s that would save",
			who,
			s.Effort,
			formatDollars(s.Cost),
		)
	}
	return fmt.Sprintf("%s, at %s: about %s, not %s, going by %s at that level",
		who, s.Effort, formatDollars(s.Cost-*s.Saving), formatDollars(s.Cost), pluralize(s.Seen.Spawns, "spawn"))
}

// printSessions says how to lower the session, on each host where that has cost more than any agent.
func (a *app) printSessions(result usage.Summary) {
	for _, id := range slices.Sorted(maps.Keys(result.Sessions)) {
		h := hosts.ForRuntime(id)
		a.printf(plain, "")
		a.printf(plain, "On %s your session itself cost the most, %s. gsd-install never changes it.",
			h.Title, formatDollars(result.Sessions[id]))
		a.printf(plain, "To lower it, %s.", cmp.Or(h.Savings.Session, "choose a cheaper model or variant in "+h.Title))
	}
}

type sampleJSON struct {
	Effort nullable `json:"effort"`
	Model  nullable `json:"model"`
	Spawns int      `json:"spawns"`
	Each   *float64 `json:"each"`
}

type changeJSON struct {
	Host      resolver.Runtime `json:"host"`
	Agent     string           `json:"agent"`
	Day       string           `json:"day"`
	Before    sampleJSON       `json:"before"`
	After     sampleJSON       `json:"after"`
	Saved     *float64         `json:"saved"`
	HasTooFew bool             `json:"too_few"`
}

func changesAsJSON(changes []usage.Change) []changeJSON {
	sample := func(s usage.Sample) sampleJSON {
		return sampleJSON{nullable(s.Effort), nullable(s.Model), s.Spawns, s.Each}
	}
	listed := make([]changeJSON, len(changes))
	for i, c := range changes {
		day := c.At.Format(time.DateOnly)
		listed[i] = changeJSON{c.Host, c.Name(), day, sample(c.Before), sample(c.After), c.Saved(), c.HasTooFew()}
	}
	return listed
}

type suggestionJSON struct {
	Host      resolver.Runtime `json:"host"`
	Agent     string           `json:"agent"`
	Effort    nullable         `json:"effort"`
	Model     nullable         `json:"model"`
	Saving    *float64         `json:"saving"`
	Fix       []string         `json:"fix"`
	NeedsLive bool             `json:"needs_live"`
}

func suggestionsAsJSON(suggestions []usage.Suggestion) []suggestionJSON {
	listed := make([]suggestionJSON, len(suggestions))
	for i, s := range suggestions {
		listed[i] = suggestionJSON{s.Host, s.Name(), nullable(s.Effort), nullable(s.Model), s.Saving, s.Fix, s.NeedsLive}
	}
	return listed
}
