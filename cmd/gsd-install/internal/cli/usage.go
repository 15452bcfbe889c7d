package cli

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

type usageFlags struct {
	place        placeFlags
	query        usage.Query
	since, until string
	csv, check   bool
}

func (a *app) usageCommand() *cobra.Command {
	var f usageFlags
	cmd := &cobra.Command{
		Use:   "usage [GLOB...]",
		Short: "Show what each agent ran at, and what it cost",
		Long: "Reads the logs of " + titlesOf(hasLogs) + `,
and sums them by agent, model and effort, at list prices. It writes nothing,
sends nothing, and prints no prompt or reply.`,
		Example:           "gsd-install usage --since 7d",
		ValidArgsFunction: a.completeAgents(&f.place, 0),
		RunE:              func(_ *cobra.Command, globs []string) error { return a.usage(&f, globs) },
	}
	flags := cmd.Flags()
	flags.Var(word{value: &f.since, name: "WHEN"}, "since",
		"from this local date (2026-01-31), or so long ago (12h, 7d, 2w)")
	flags.Var(word{value: &f.until, name: "WHEN"}, "until", "up to and including this date")
	flags.Var(word{value: &f.query.Project, name: "DIR"}, "project", "only requests made in or below DIR")
	addChoicesFlag(cmd, &f.query.By, "by", "what tells rows apart, by default the first three", usage.Dimensions())
	addPricesFlag(cmd, &f.query.PriceFile)
	flags.BoolVar(&f.check, "check", false, "exit 2 if a row's effort or model is not what the policy gives today")
	flags.BoolVar(&f.csv, "csv", false, "print the rows as CSV")
	f.place.addHostFlags(cmd)
	hideFlags(cmd, "global", "local")
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) usage(f *usageFlags, globs []string) error {
	if f.csv && a.json {
		return errors.New("--csv and --json exclude each other; pass one")
	}
	ws, err := a.locate(&f.place)
	if err != nil {
		return err
	}
	query, err := f.completeQuery(a.now())
	if err != nil {
		return err
	}
	query.Globs = globs
	query.Progress = func(done, total int) {
		if done%50 == 0 {
			a.progress(fmt.Sprintf("reading logs: %d of %d", done, total))
		}
	}
	result, err := usage.Summarize(ws, query)
	a.progress("")
	switch {
	case err != nil:
		return err
	case a.json:
		err = a.printUsageJSON(result)
	case f.csv:
		err = a.printUsageCSV(result.Rows, query)
	default:
		_ = ws.LoadConfig() // the requests' own folders have warned of theirs
		a.printUsage(ws, result, query)
	}
	if result.Files == 0 && (a.json || f.csv) {
		a.note("found no logs in %s", strings.Join(result.Looked, ", "))
	}
	isOff := slices.ContainsFunc(result.Rows, func(row usage.Row) bool { return row.OffPolicy })
	return cmp.Or(err, differsIf(f.check && isOff))
}

func (f *usageFlags) completeQuery(now time.Time) (query usage.Query, err error) {
	query = f.query
	if len(query.By) == 0 {
		query.By = usage.Dimensions()[:3]
	}
	if query.Since, _, err = parseWhen(f.since, now); err != nil {
		return query, fmt.Errorf("--since: %w", err)
	}
	if _, query.Until, err = parseWhen(f.until, now); err != nil {
		return query, fmt.Errorf("--until: %w", err)
	}
	return query, nil
}

// parseWhen gives the start and the end of a local day, or twice a moment. Both are zero for no text.
func parseWhen(text string, now time.Time) (start, end time.Time, err error) {
	if text = strings.ToLower(strings.TrimSpace(text)); text == "" {
		return start, end, nil
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return day, day.AddDate(0, 0, 1), nil
	}
	unit := map[byte]time.Duration{'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}[text[len(text)-1]]
	const most = 10_000
	if count, err := strconv.Atoi(text[:len(text)-1]); err == nil && unit > 0 && count >= 0 && count <= most {
		moment := now.Add(-time.Duration(count) * unit)
		return moment, moment, nil
	}
	return start, end, fmt.Errorf("%q is neither a date, as in 2026-01-31, nor a span, as in 12h, 7d or 2w", text)
}

type usageRowJSON struct {
	Host        resolver.Runtime `json:"host"`
	Agent       nullable         `json:"agent"`
	Model       nullable         `json:"model"`
	Effort      nullable         `json:"effort"`
	Skill       nullable         `json:"skill"`
	Day         string           `json:"day,omitempty"`
	Project     string           `json:"project,omitempty"`
	Wanted      nullable         `json:"wanted"`
	WantedModel nullable         `json:"wanted_model"`
	OffPolicy   bool             `json:"off_policy"`
	Spawns      int              `json:"spawns"`
	Requests    int              `json:"requests"`
	logs.Tokens
	Cost *float64 `json:"cost"`
}

func (a *app) printUsageJSON(result usage.Summary) error {
	rows := make([]usageRowJSON, len(result.Rows))
	for i, r := range result.Rows {
		rows[i] = usageRowJSON{
			Host:        r.Host,
			Agent:       nullable(r.Agent),
			Model:       nullable(r.Model),
			Effort:      nullable(r.Effort),
			Skill:       nullable(r.Skill),
			Cost:        r.Cost,
			Day:         r.Day,
			Project:     r.Project,
			Wanted:      nullable(r.Wanted),
			WantedModel: nullable(r.WantedModel),
			OffPolicy:   r.OffPolicy,
			Spawns:      r.Spawns,
			Requests:    r.Requests,
			Tokens:      r.Tokens,
		}
	}
	return printJSON(a.printer, struct {
		Rows              []usageRowJSON `json:"rows"`
		TotalCost         float64        `json:"total_cost"`
		UnpricedModels    []string       `json:"unpriced_models"`
		PricesDate        string         `json:"prices_date"`
		UnreadLines       int            `json:"unread_lines"`
		FilesWithoutUsage int            `json:"files_without_usage"`
		Warnings          []string       `json:"warnings"`
	}{
		rows, result.Cost, resolver.Strings(result.Unpriced), result.PricesDate,
		result.UnreadLines, result.FilesWithoutUsage, a.allWarnings(),
	})
}

func (a *app) printUsageCSV(rows []usage.Row, query usage.Query) error {
	heading := slices.Concat([]string{"host"}, resolver.Strings(query.By),
		strings.Fields("wanted off_policy spawns requests input cache_read cache_write output reasoning cost"))
	records := [][]string{heading}
	for _, r := range rows {
		record := []string{string(r.Host)}
		for _, dimension := range query.By {
			record = append(record, inertCell(r.Of(dimension)))
		}
		record = append(record, string(r.Wanted), strconv.FormatBool(r.OffPolicy), strconv.Itoa(r.Spawns),
			strconv.Itoa(r.Requests))
		for _, count := range []int64{r.Input, r.CacheRead, r.CacheWrite, r.Output, r.Reasoning} {
			record = append(record, strconv.FormatInt(count, 10))
		}
		cost := ""
		if r.Cost != nil {
			cost = fmt.Sprintf("%.6f", *r.Cost)
		}
		records = append(records, append(record, cost))
	}
	return csv.NewWriter(a.out).WriteAll(records)
}

// inertCell keeps a spreadsheet from taking a name for a formula.
func inertCell(text string) string {
	if text = printable(text); strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t") == 0 {
		return "'" + text
	}
	return text
}

func hasLogs(h *host.Host) bool { return h.Logs.IsLog != nil }
