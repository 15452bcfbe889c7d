package tune

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/cmd/gsd-install/internal/usage/prices"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
)

// A costMeter works out what a run has cost.
type costMeter struct {
	ws   *workspace.Workspace
	host *host.Host
	book *prices.Book
	// hasOwnPrices reports whether the user passed a price file. Those prices then win over the cost that the host
	// reports.
	hasOwnPrices bool
}

// completeReport returns the run's report with a cost, and with any refusal of a tool that only the logs show. To
// compute a cost it prefers the logs to the token count in the report, because only the logs include subagents.
func (c costMeter) completeReport(run HostRun) (host.Report, error) {
	report := run.Report
	if report.Cost != nil && !c.hasOwnPrices {
		return report, nil
	}
	target, _ := c.ws.Target(c.host, workspace.Global) // this fails only with no home folder, and so no logs
	const clockSlack = 2 * time.Second
	log := usage.Read(
		c.ws.Disk.Fs,
		[]usage.Source{usage.SourceOf(c.ws, target)},
		run.Started.Add(-clockSlack),
		func(int, int) {},
	)
	requests := slices.DeleteFunc(log.Requests, func(r usage.Request) bool { return !store.IsInside(r.Dir, run.Dir) })
	if len(requests) == 0 && report.Cost != nil {
		return report, nil
	}
	if len(requests) == 0 && report.Tokens != (logs.Tokens{}) {
		model := cmp.Or(run.Model, c.host.UsualModel())
		requests = []usage.Request{{Context: &logs.Context{Model: model}, Tokens: report.Tokens}}
	}
	report.Fault = cmp.Or(report.Fault, c.refusalIn(log.Paths, report.Session))
	report.Cost = new(0.0)
	for _, request := range requests {
		dollars, err := c.price(request)
		if err != nil {
			return report, err
		}
		*report.Cost += dollars
	}
	return report, nil
}

// refusalIn returns what the session's log says about a refused tool, or "" if there was none.
func (c costMeter) refusalIn(logPaths []string, session string) string {
	find := c.host.Trials.RefusalInLog
	at := slices.IndexFunc(logPaths, func(path string) bool { return strings.Contains(filepath.Base(path), session) })
	if find == nil || session == "" || at < 0 {
		return ""
	}
	return find(string(c.ws.ReadFile(logPaths[at])))
}

// price returns the cost of a request in dollars. A model that is not in the price list is counted as the most
// expensive other version of it, so that --max-cost still applies.
func (c costMeter) price(request usage.Request) (float64, error) {
	model := request.Model
	request.Context = &logs.Context{Model: c.book.SimilarModel(model)}
	cost := usage.PricerFor(c.book)(request)
	if !cost.IsPriced {
		return 0, fmt.Errorf("no price is known for %q, so --max-cost cannot be kept; give one with --prices", model)
	}
	if request.Model != model {
		c.ws.Warn(
			fmt.Sprintf("no price is known for %s, so it is counted as %s; --prices can give one", model, request.Model),
		)
	}
	return cost.Dollars, nil
}
