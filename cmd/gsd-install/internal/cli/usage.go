package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/hosts/host"
)

type usageFlags struct {
	location     locationFlags
	query        usage.Query
	since, until string
	csv, check   bool
}

func (a *app) usageCommand() *cobra.Command {
	var f usageFlags
	cmd := &cobra.Command{
		Use:   "usage [GLOB...]",
		Short: "Show what each agent ran at, and what it cost",
		Long: "Reads the logs of " + hostTitles(hasLogs) + `,
and sums them by agent, model and effort, at list prices. It writes nothing,
sends nothing, and prints no prompt or reply.`,
		Example:           "gsd-install usage --since 7d",
		ValidArgsFunction: a.completeAgents(&f.location, unlimited),
		RunE:              func(_ *cobra.Command, globs []string) error { return a.usage(&f, globs) },
	}
	flags := cmd.Flags()
	flags.Var(stringFlag{value: &f.since, placeholder: "WHEN"}, "since",
		"from this local date (2026-01-31, today), or so long ago (12h, 7d, 2w)")
	flags.Var(stringFlag{value: &f.until, placeholder: "WHEN"}, "until", "up to and including this date")
	flags.Var(stringFlag{value: &f.query.Project, placeholder: "DIR"}, "project", "only requests made in or below DIR")
	addChoicesFlag(cmd, &f.query.By, "by", "what tells rows apart, by default the first three", usage.Dimensions())
	addPricesFlag(cmd, &f.query.PriceFile)
	flags.BoolVar(&f.check, "check", false, "exit 2 if a row's effort or model is not what the policy gives today")
	flags.BoolVar(&f.csv, "csv", false, "print the rows as CSV")
	f.location.addHostFlags(cmd)
	hideFlags(cmd, "global", "local")
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) usage(f *usageFlags, globs []string) error {
	if f.csv && a.json {
		return errors.New("--csv and --json exclude each other; pass one")
	}
	ws, err := a.locate(&f.location)
	if err != nil {
		return err
	}
	query, err := f.buildQuery(a.now())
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
		for _, model := range slices.Sorted(maps.Keys(result.Guessed)) {
			a.note(guessFormat, model, result.Guessed[model])
		}
	default:
		a.printUsage(ws, result, query)
	}
	if result.Files == 0 && (a.json || f.csv) {
		a.note("found no logs in %s", strings.Join(result.SearchedDirs, ", "))
	}
	isOffPolicy := slices.ContainsFunc(result.Rows, func(row usage.Row) bool { return row.OffPolicy })
	if err != nil {
		return err
	}
	return exitDiffersIf(f.check && isOffPolicy)
}

// buildQuery returns the query that the flags describe. Spans such as 7d are counted back from now.
func (f *usageFlags) buildQuery(now time.Time) (usage.Query, error) {
	query := f.query
	if len(query.By) == 0 {
		query.By = usage.Dimensions()[:3] // agent, model and effort
	}
	since, _, err := parseWhen(f.since, now)
	if err != nil {
		return query, fmt.Errorf("--since: %w", err)
	}
	_, until, err := parseWhen(f.until, now)
	if err != nil {
		return query, fmt.Errorf("--until: %w", err)
	}
	query.Now = now
	query.Since = since
	query.Until = until
	return query, nil
}

// parseWhen parses the value of --since or --until. For a date, it returns the start of that local day and the start of
// the next. For a span such as 7d, both are the moment that long before now. For "", both are the zero time.
func parseWhen(text string, now time.Time) (start, end time.Time, err error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" {
		return start, end, nil
	}
	if daysAgo := slices.Index([]string{"today", "yesterday"}, text); daysAgo >= 0 {
		text = now.AddDate(0, 0, -daysAgo).Format(time.DateOnly)
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return day, day.AddDate(0, 0, 1), nil
	}
	if span, ok := parseSpan(text); ok {
		moment := now.Add(-span)
		return moment, moment, nil
	}
	return start, end, fmt.Errorf("%q is neither a date, as in 2026-01-31 or today, nor a span, as in 12h, 7d or 2w", text)
}

// parseSpan parses a number of hours, days or weeks, such as 12h, 7d or 2w. text must not be empty.
func parseSpan(text string) (span time.Duration, ok bool) {
	const maxCount = 10_000 // so that the span cannot overflow
	units := map[byte]time.Duration{'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}
	unit, ok := units[text[len(text)-1]]
	if !ok {
		return 0, false
	}
	count, err := strconv.Atoi(text[:len(text)-1])
	if err != nil || count < 0 || count > maxCount {
		return 0, false
	}
	return time.Duration(count) * unit, true
}

func hasLogs(h *host.Host) bool { return h.Logs.IsLog != nil }
