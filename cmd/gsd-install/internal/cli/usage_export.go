package cli

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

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
	Cost    *float64 `json:"cost"`
	IsGuess bool     `json:"cost_is_guess"`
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
			IsGuess:     r.IsGuess,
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
		Rows              []usageRowJSON                    `json:"rows"`
		Changes           []changeJSON                      `json:"changes"`
		Suggestions       []suggestionJSON                  `json:"suggestions"`
		TotalCost         float64                           `json:"total_cost"`
		UnpricedModels    []string                          `json:"unpriced_models"`
		GuessedModels     map[resolver.Model]resolver.Model `json:"guessed_models"`
		PricesDate        string                            `json:"prices_date"`
		UnreadLines       int                               `json:"unread_lines"`
		FilesWithoutUsage int                               `json:"files_without_usage"`
		Warnings          []string                          `json:"warnings"`
	}{
		rows, changesAsJSON(result.Changes), suggestionsAsJSON(result.Suggestions),
		result.Cost, resolver.Strings(result.Unpriced), result.Guessed, result.PricesDate,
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
			record = append(record, escapeFormula(r.Of(dimension)))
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

// escapeFormula returns text as a CSV cell that a spreadsheet will not run as a formula.
func escapeFormula(text string) string {
	text = escapeUnsafe(text)
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t") == 0 {
		return "'" + text
	}
	return text
}
