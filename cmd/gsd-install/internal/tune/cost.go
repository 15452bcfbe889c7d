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
	// hasOwnPrices says that the user's prices are to win over the host's own sum.
	hasOwnPrices bool
}

// settle prefers the logs to the host's count of tokens, since only those have its subagents.
func (c costMeter) settle(start Run) (host.Report, error) {
	report := start.Report
	if report.Cost != nil && !c.hasOwnPrices {
		return report, nil
	}
	target, _ := c.ws.Target(c.host, workspace.Global) // with no home there are no logs
	const clockSlack = 2 * time.Second
	log := usage.Read(
		c.ws.Disk.Fs,
		[]usage.Source{usage.SourceOf(c.ws, target)},
		start.Started.Add(-clockSlack),
		func(int, int) {},
	)
	requests := slices.DeleteFunc(log.Requests, func(r usage.Request) bool { return !store.IsInside(r.Dir, start.Dir) })
	if len(requests) == 0 && report.Cost != nil {
		return report, nil
	}
	if len(requests) == 0 && report.Tokens != (logs.Tokens{}) {
		model := cmp.Or(start.Model, c.host.UsualModel())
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

func (c costMeter) refusalIn(logs []string, session string) string {
	find := c.host.Trials.RefusalInLog
	at := slices.IndexFunc(logs, func(path string) bool { return strings.Contains(filepath.Base(path), session) })
	if find == nil || session == "" || at < 0 {
		return ""
	}
	return find(string(c.ws.ReadFile(logs[at])))
}

// price counts a model that is newer than our list as its forerunner, so that the cap still holds.
func (c costMeter) price(request usage.Request) (float64, error) {
	model := request.Model
	request.Context = &logs.Context{Model: c.book.StandIn(model)}
	dollars, isPriced := usage.At(c.book)(request)
	if !isPriced {
		return 0, fmt.Errorf("no price is known for %q, so --max-cost cannot be kept; give one with --prices", model)
	}
	if request.Model != model {
		c.ws.Warn(
			fmt.Sprintf("no price is known for %s, so it is counted as %s; --prices can give one", model, request.Model),
		)
	}
	return dollars, nil
}
