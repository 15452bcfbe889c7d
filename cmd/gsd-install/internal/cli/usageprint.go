package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"gsd-install/generator/workspace"
	"gsd-install/hosts"
	"gsd-install/hosts/usage"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

func (a *app) printUsage(result workspace.Usage, query workspace.UsageQuery) {
	if len(result.Rows) == 0 {
		a.say(plain, "Found no requests in %s. Looked in:", counted(result.Files, "log"))
		for _, dir := range result.Looked {
			a.say(plain, "  %s", dir)
		}
		return
	}
	var total int64
	var hostOrder []resolver.Runtime
	for _, r := range result.Rows {
		total += r.Output
		if !slices.Contains(hostOrder, r.Host) {
			hostOrder = append(hostOrder, r.Host)
		}
	}
	for _, host := range hostOrder {
		a.say(bold, "%s", hosts.ForRuntime(host).Title)
		ofHost := slices.DeleteFunc(slices.Clone(result.Rows), func(r usage.Row) bool { return r.Host != host })
		a.printUsageTable(ofHost, query, total)
		a.say(plain, "")
	}
	a.say(plain, "IN is input, cached or not. EACH is output per spawn. --csv has every class.")
	if slices.ContainsFunc(result.Rows, func(r usage.Row) bool { return r.OffPolicy }) {
		a.say(yellow, "* is not the effort or the model that the policy gives today.")
	}
	a.printBiggestSpenders(result.ByAgent)
}

func (a *app) printUsageTable(ofHost []usage.Row, query workspace.UsageQuery, total int64) {
	heading := strings.Fields(strings.ToUpper(strings.Join(resolver.Strings(query.By), " ")) + " SPAWNS REQS IN OUT EACH")
	if query.Prices != nil {
		heading = append(heading, "COST")
	}
	rows := []row{{bold, append(heading, "SHARE")}}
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
		input := r.Input + r.CacheRead + r.CacheWrite
		for _, count := range []int64{int64(r.Spawns), int64(r.Requests), input, r.Output, perSpawn(r)} {
			line.cells = append(line.cells, readable(count))
		}
		if query.Prices != nil {
			line.cells = append(line.cells, formatCost(r.Cost, "$%.2f", "-"))
		}
		line.cells = append(line.cells, a.bar(r.Output, total))
		rows = append(rows, line)
	}
	a.table("", a.squeeze(rows, 0, shortenable...))
}

func perSpawn(r usage.Row) int64 { return r.Output / int64(max(r.Spawns, 1)) }

// bar has eighths of a cell on a terminal, and plain characters when piped.
func (a *app) bar(part, whole int64) string {
	const cells = 8
	eighths := int(8 * cells * part / max(whole, 1))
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

// A spender is one agent on one host, with a row for each effort that it was seen at, the most output first.
type spender struct {
	rows   []usage.Row
	output int64
}

// printBiggestSpenders states what was seen, and promises no saving.
func (a *app) printBiggestSpenders(byAgent []usage.Row) {
	const shown = 3
	var spenders []spender
	index := map[usage.Key]int{}
	for _, r := range byAgent {
		key := usage.Key{Host: r.Host, Agent: r.Agent}
		if strings.HasPrefix(r.Agent, "(") {
			continue
		}
		if _, isKnown := index[key]; !isKnown {
			index[key] = len(spenders)
			spenders = append(spenders, spender{})
		}
		s := &spenders[index[key]]
		s.rows = append(s.rows, r)
		s.output += r.Output
	}
	slices.SortStableFunc(spenders, func(x, y spender) int { return cmp.Compare(y.output, x.output) })
	for _, s := range spenders[:min(len(spenders), shown)] {
		most := s.rows[0]
		a.say(plain, "")
		a.say(bold, "%s on %s: %s output tokens", most.Agent, most.Host, readable(s.output))
		for _, r := range s.rows {
			a.say(plain, "  at %s, %s per spawn (%s)",
				cmp.Or(r.Effort, "no effort"), readable(perSpawn(r)), counted(r.Spawns, "spawn"))
		}
		// Where the policy has an opinion, that is what it runs at now.
		if rank := cmp.Or(most.Wanted, resolver.Effort(most.Effort)).Rank(); rank > resolver.Low.Rank() {
			lower := string(resolver.Levels()[rank-1])
			a.say(plain, "  to lower it: %s", text.CommandLine(runtime.GOOS, "gsd-install", "set", most.Agent, lower))
		}
	}
}
