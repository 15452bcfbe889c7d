package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gsd-install/generator"
	"gsd-install/generator/internal/store"
	"gsd-install/hosts/usage"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/prices"
	"gsd-install/resolver"
)

// A UsageQuery chooses requests, and how they are summed. A zero time or an empty field chooses all.
type UsageQuery struct {
	Globs []string
	// Since is the first moment that counts, and Until the first that does not.
	Since, Until time.Time
	Project      string
	By           []usage.Dimension
	// PriceFile is as the user typed it. Its prices win over the list's.
	PriceFile string
	// Deprecated: use PriceFile. If Prices is given, no other price counts.
	Prices   usage.Prices
	Progress func(done, total int)
}

// A Usage is what the logs say.
type Usage struct {
	Rows []usage.Row
	// ByAgent has the same requests by agent and effort.
	ByAgent []usage.Row
	// BySkill has those of the session's own that a skill made, by skill and effort.
	BySkill []usage.Row
	// Cost is that of the requests that have a price, and Unpriced has the models of the others.
	Cost     float64
	Unpriced []resolver.Model
	// PricesDate is the day on which the list prices were read.
	PricesDate                            string
	Looked                                []string
	Files, UnreadLines, FilesWithoutUsage int
}

// Usage reads the logs of the named hosts, or of all.
func (w *Workspace) Usage(query UsageQuery) (Usage, error) {
	if err := generator.CheckGlobs("the pattern", query.Globs); err != nil {
		return Usage{}, err
	}
	if w.options.lacksHostOfConfigDir() {
		return Usage{}, errConfigDir
	}
	book, err := w.priceBook(query.PriceFile)
	if err != nil {
		return Usage{}, err
	}
	result, price := Usage{PricesDate: book.Date}, usage.At(book)
	if query.Prices != nil {
		price = query.Prices.Cost
	}
	var sources []usage.Source
	for _, target := range w.targetsWith(Global, w.options.Hosts, anyFolder) {
		source := w.logsOf(target)
		if len(source.Folders()) == 0 && len(w.options.Hosts) > 0 {
			w.warn("the logs of " + target.Host.Title + " are not read")
		}
		sources = append(sources, source)
		result.Looked = append(result.Looked, source.Folders()...)
	}
	log := usage.Read(w.Disk.Fs, sources, query.Since, query.Progress)
	result.Files = log.Files
	result.UnreadLines = log.UnreadLines
	result.FilesWithoutUsage = log.FilesWithoutUsage
	w.warnOfUnread(log)
	requests := slices.DeleteFunc(log.Requests, w.leavesOut(query))
	verdictOn := w.verdictsOn(requests)
	result.Rows = usage.Tabulate(requests, query.By, verdictOn, price)
	result.ByAgent = usage.Tabulate(requests, []usage.Dimension{usage.ByAgent, usage.ByEffort}, verdictOn, price)
	result.BySkill = usage.Tabulate(
		inlineSkills(requests),
		[]usage.Dimension{usage.BySkill, usage.ByEffort},
		verdictOn,
		price,
	)
	for _, row := range result.Rows {
		result.Cost += row.AtLeast
	}
	if slices.ContainsFunc(result.Rows, func(row usage.Row) bool { return row.Cost == nil }) {
		result.Unpriced = unpricedModels(requests, price)
	}
	return result, nil
}

func inlineSkills(requests []usage.Request) (ofSkills []usage.Request) {
	for _, request := range requests {
		if request.Skill != "" && request.Agent == usage.Main {
			ofSkills = append(ofSkills, request)
		}
	}
	return ofSkills
}

func unpricedModels(requests []usage.Request, price usage.Pricer) []resolver.Model {
	models := map[resolver.Model]bool{}
	for _, request := range requests {
		if _, isPriced := price(request); !isPriced {
			models[cmp.Or(request.Model, "(unknown)")] = true
		}
	}
	return slices.Sorted(maps.Keys(models))
}

// logsOf takes a host's global folder.
func (w *Workspace) logsOf(target generator.Target) usage.Source {
	source := usage.Source{Host: target.Host.ID, Dir: target.Dir}
	if database := hostdef.PartsOf(target.Host).Logs.Database; database != nil {
		data := cmp.Or(w.movedBy("XDG_DATA_HOME"), filepath.Join(w.Home, ".local", "share"))
		source.Dir = filepath.Join(data, database.Folder)
	}
	return source
}

// priceBook takes the file that --prices names, or "".
func (w *Workspace) priceBook(file string) (*prices.Book, error) {
	if file == "" {
		return prices.NewBook(nil), nil
	}
	var own prices.Table
	content, err := w.Disk.ReadFile(w.Absolute(file))
	if err == nil {
		own, err = prices.Parse(content)
	}
	if err != nil {
		return nil, fmt.Errorf("--prices %s: %w", file, err)
	}
	return prices.NewBook(own), nil
}

// Lowering gives the command that lowers an agent by one level, or nil if there is none. The rows are its own, by
// effort. The level lies below the one that most spawns ran at. One that the user has lowered since gets no advice.
func (w *Workspace) Lowering(rows []usage.Row) []string {
	most := slices.MaxFunc(rows, func(a, b usage.Row) int { return a.Spawns - b.Spawns })
	rank := resolver.Effort(most.Effort).Rank()
	if wanted := most.Wanted.Rank(); rank <= resolver.Low.Rank() || wanted >= 0 && wanted < rank {
		return nil
	}
	lower := string(resolver.Levels()[rank-1])
	if most.Skill == "" && !strings.HasPrefix(most.Agent, "-") && w.checkAgentExists(most.Agent) == nil {
		return w.Fix("set", most.Agent, lower)
	}
	if _, err := w.NamedSkills([]string{most.Skill}); most.Skill != "" && err == nil {
		return w.Fix("set", "--skill", most.Skill, lower)
	}
	return nil
}

func (w *Workspace) warnOfUnread(log usage.Log) {
	for _, err := range log.Errors {
		w.warn(err.Error())
	}
	if log.UnreadLines > 0 {
		w.warn(fmt.Sprintf("lines that are broken or lack a field, and were skipped: %d", log.UnreadLines))
	}
	if log.FilesWithoutUsage > 0 {
		w.warn(fmt.Sprintf("logs with replies but no usage that can be summed, as from an older or a newer host: %d",
			log.FilesWithoutUsage))
	}
}

func (w *Workspace) leavesOut(query UsageQuery) func(usage.Request) bool {
	project := w.Absolute(query.Project)
	return func(request usage.Request) bool {
		at := time.UnixMilli(request.UnixMilli)
		if at.Before(query.Since) || !query.Until.IsZero() && !at.Before(query.Until) {
			return true
		}
		if query.Project != "" && !store.LiesIn(request.Dir, project) {
			return true
		}
		return len(query.Globs) > 0 && !slices.ContainsFunc(query.Globs, loggedAgent(request.Agent).Matches) &&
			(request.Skill == "" || !slices.ContainsFunc(query.Globs, loggedAgent(request.Skill).Matches))
	}
}

// loggedAgent is for a name that the inventory may no longer have.
func loggedAgent(name string) resolver.Agent {
	agent := bareAgent(name)
	if at := strings.LastIndexByte(name, ':'); at >= 0 {
		agent.BareName = name[at+1:]
	}
	return agent
}
