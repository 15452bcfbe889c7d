package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

func (a *app) printUsage(ws *workspace.Workspace, result usage.Summary, query usage.Query) {
	if len(result.Rows) == 0 {
		a.say(plain, "Found no requests in %s. Looked in:", counted(result.Files, "log"))
		for _, dir := range result.Looked {
			a.say(plain, "  %s", dir)
		}
		return
	}
	var hostOrder []resolver.Runtime
	for _, r := range result.Rows {
		if !slices.Contains(hostOrder, r.Host) {
			hostOrder = append(hostOrder, r.Host)
		}
	}
	for _, host := range hostOrder {
		a.say(bold, "%s", hosts.ForRuntime(host).Title)
		ofHost := slices.DeleteFunc(slices.Clone(result.Rows), func(r usage.Row) bool { return r.Host != host })
		a.printUsageTable(ofHost, query, result.Cost)
		a.say(plain, "")
	}
	a.say(plain, "A spawn is one start of an agent, and EACH is its cost. IN and OUT are tokens.")
	if slices.ContainsFunc(result.Rows, func(r usage.Row) bool { return r.Agent == logs.Main }) {
		a.say(plain, "%s is your session itself, with the skills that you use in it.", logs.Main)
	}
	if slices.ContainsFunc(result.Rows, func(r usage.Row) bool { return r.OffPolicy }) {
		a.say(yellow, "* is not the effort or the model that your config gives today.")
	}
	a.printBiggestSpenders(ws, slices.Concat(result.ByAgent, result.BySkill))
	a.printTotal(result, query)
}

func (a *app) printTotal(result usage.Summary, query usage.Query) {
	basis := "an estimate at the list prices of " + result.PricesDate
	if query.PriceFile != "" {
		basis = "an estimate at your prices, or else at list prices"
	}
	a.say(plain, "")
	if len(result.Unpriced) == 0 {
		a.say(bold, "Total: %s, %s", dollars(result.Cost), basis)
		return
	}
	a.say(
		yellow,
		"No price is known for %s; --prices FILE can give one.",
		strings.Join(resolver.Strings(result.Unpriced), ", "),
	)
	a.say(bold, "Total: at least %s, %s", dollars(result.Cost), basis)
}

func (a *app) printUsageTable(ofHost []usage.Row, query usage.Query, total float64) {
	heading := strings.Fields(strings.ToUpper(strings.Join(resolver.Strings(query.By), " ")) + " SPAWNS REQS IN OUT")
	rows := []row{{bold, append(heading, "COST", "EACH", "SHARE")}}
	var shortenable []int
	for i, dimension := range query.By {
		if dimension != usage.ByEffort && dimension != usage.ByDay {
			shortenable = append(shortenable, i)
		}
	}
	for _, r := range ofHost {
		line := row{}
		for _, dimension := range query.By {
			cell := r.Of(dimension)
			if dimension == usage.ByModel {
				cell = strings.TrimPrefix(cell, string(r.Host)+"-")
			}
			line.cells = append(line.cells, cmp.Or(cell, "-"))
		}
		if r.OffPolicy {
			line.tint = yellow
			line.cells[max(slices.Index(query.By, usage.ByEffort), 0)] += "*"
		}
		for _, count := range []int64{int64(r.Spawns), int64(r.Requests), logs.PromptOf(r.Tokens), r.Output} {
			line.cells = append(line.cells, readable(count))
		}
		line.cells = append(line.cells, costOf(r, 1), costOf(r, r.Spawns), a.bar(r.AtLeast, total))
		rows = append(rows, line)
	}
	a.table("", a.squeeze(rows, 0, shortenable...))
}

// costOf gives a row's cost, shared among so many.
func costOf(r usage.Row, among int) string {
	switch cost := dollars(r.AtLeast / float64(max(among, 1))); {
	case r.Cost != nil:
		return cost
	case r.AtLeast > 0:
		return ">" + cost
	}
	return "-"
}

// bar has eighths of a cell on a terminal, and plain characters when piped.
func (a *app) bar(part, whole float64) string {
	const cells = 8
	eighths := int(8 * cells * part / max(whole, math.SmallestNonzeroFloat64))
	if !isTerminal(a.stdout) {
		return strings.Repeat("#", (eighths+4)/8)
	}
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// readable gives a count in at most four characters, as in 950, 1.2k or 34M.
func readable(count int64) string {
	value := float64(count)
	for _, unit := range []string{"", "k", "M", "B", "T"} {
		switch {
		case value < 9.95 && unit != "":
			return fmt.Sprintf("%.1f%s", value, unit)
		case value < 999.5:
			return fmt.Sprintf("%.0f%s", value, unit)
		}
		value /= 1000
	}
	return strconv.FormatInt(count, 10)
}

// A spender is one agent or skill on one host, with a row for each effort that it was seen at, the dearest first.
type spender struct {
	rows []usage.Row
	cost float64
}

// printBiggestSpenders states what was seen, and promises no saving.
func (a *app) printBiggestSpenders(ws *workspace.Workspace, byAgent []usage.Row) {
	const shown = 3
	var spenders []spender
	index := map[usage.Key]int{}
	for _, r := range byAgent {
		key := usage.Key{Host: r.Host, Agent: r.Agent, Skill: r.Skill}
		if strings.HasPrefix(r.Agent, "(") {
			continue
		}
		if _, isKnown := index[key]; !isKnown {
			index[key] = len(spenders)
			spenders = append(spenders, spender{})
		}
		s := &spenders[index[key]]
		s.rows = append(s.rows, r)
		s.cost += r.AtLeast
	}
	slices.SortStableFunc(spenders, func(x, y spender) int { return cmp.Compare(y.cost, x.cost) })
	for _, s := range spenders[:min(len(spenders), shown)] {
		a.say(plain, "")
		a.say(bold, "%s on %s", cmp.Or(s.rows[0].Agent, "/"+s.rows[0].Skill), hosts.ForRuntime(s.rows[0].Host).Title)
		for _, r := range s.rows {
			a.say(plain, "  at %s: %s, each %s and %s output tokens", cmp.Or(r.Effort, "no effort"), counted(r.Spawns, "spawn"),
				strings.Replace(costOf(r, r.Spawns), "-", "unpriced", 1), readable(r.Output/int64(max(r.Spawns, 1))))
		}
		if fix := usage.Lowering(ws, s.rows); fix != nil {
			a.say(plain, "  to lower it: %s", workspace.CommandLine(fix))
		}
	}
}
