package usage

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/usage/prices"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// A Query chooses requests, and how they are summed. A zero time or an empty field chooses all.
type Query struct {
	Globs []string
	// Since is the first moment that counts, and Until the first that does not.
	Since, Until time.Time
	Project      string
	By           []Dimension
	// PriceFile is as the user typed it. Its prices win over the list's.
	PriceFile string
	Progress  func(done, total int)
}

// A Summary is what the logs say.
type Summary struct {
	Rows []Row
	// ByAgent has the same requests by agent and effort.
	ByAgent []Row
	// BySkill has those of the session's own that a skill made, by skill and effort.
	BySkill []Row
	// Cost is that of the requests that have a price, and Unpriced has the models of the others.
	Cost     float64
	Unpriced []resolver.Model
	// PricesDate is the day on which the list prices were read.
	PricesDate                            string
	Looked                                []string
	Files, UnreadLines, FilesWithoutUsage int
}

// Summarize reads the logs of the named hosts, or of all.
func Summarize(ws *workspace.Workspace, query Query) (Summary, error) {
	if err := generator.CheckGlobs("the pattern", query.Globs); err != nil {
		return Summary{}, err
	}
	book, err := PriceBook(ws, query.PriceFile)
	if err != nil {
		return Summary{}, err
	}
	result, price := Summary{PricesDate: book.Date}, At(book)
	var sources []Source
	for _, target := range ws.TargetsWith(workspace.Global, ws.Options.Hosts, workspace.AnyFolder) {
		source := SourceOf(ws, target)
		if len(source.Folders()) == 0 && len(ws.Options.Hosts) > 0 {
			ws.Warn("the logs of " + target.Host.Title + " are not read")
		}
		sources = append(sources, source)
		result.Looked = append(result.Looked, source.Folders()...)
	}
	log := Read(ws.Disk.Fs, sources, query.Since, query.Progress)
	result.Files = log.Files
	result.UnreadLines = log.UnreadLines
	result.FilesWithoutUsage = log.FilesWithoutUsage
	warnOfUnread(ws, log)
	requests := slices.DeleteFunc(log.Requests, leavesOut(ws, query))
	verdictOf := verdictsOn(ws, requests)
	result.Rows = Tabulate(requests, query.By, verdictOf, price)
	result.ByAgent = Tabulate(requests, []Dimension{ByAgent, ByEffort}, verdictOf, price)
	result.BySkill = Tabulate(
		inlineSkills(requests),
		[]Dimension{BySkill, ByEffort},
		verdictOf,
		price,
	)
	for _, row := range result.Rows {
		result.Cost += row.AtLeast
	}
	if slices.ContainsFunc(result.Rows, func(row Row) bool { return row.Cost == nil }) {
		result.Unpriced = unpricedModels(requests, price)
	}
	return result, nil
}

func inlineSkills(requests []Request) (ofSkills []Request) {
	for _, request := range requests {
		if request.Skill != "" && request.Agent == logs.Main {
			ofSkills = append(ofSkills, request)
		}
	}
	return ofSkills
}

func unpricedModels(requests []Request, price Pricer) []resolver.Model {
	models := map[resolver.Model]bool{}
	for _, request := range requests {
		if _, isPriced := price(request); !isPriced {
			models[cmp.Or(request.Model, "(unknown)")] = true
		}
	}
	return slices.Sorted(maps.Keys(models))
}

// SourceOf takes a host's global folder.
func SourceOf(ws *workspace.Workspace, target inventory.Target) Source {
	source := Source{Host: target.Host.ID, Dir: target.Dir}
	if database := target.Host.Logs.Database; database != nil {
		data := cmp.Or(ws.DirFromEnv("XDG_DATA_HOME"), filepath.Join(ws.Home, ".local", "share"))
		source.Dir = filepath.Join(data, database.Folder)
	}
	return source
}

// PriceBook takes the file that --prices names, or "".
func PriceBook(ws *workspace.Workspace, file string) (*prices.Book, error) {
	if file == "" {
		return prices.NewBook(nil), nil
	}
	var own prices.Table
	content, err := ws.Disk.ReadFile(ws.Absolute(file))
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
func Lowering(ws *workspace.Workspace, rows []Row) []string {
	most := slices.MaxFunc(rows, func(a, b Row) int { return a.Spawns - b.Spawns })
	rank := resolver.Effort(most.Effort).Rank()
	if wanted := most.Wanted.Rank(); rank <= resolver.Low.Rank() || wanted >= 0 && wanted < rank {
		return nil
	}
	lower := string(resolver.Levels()[rank-1])
	if most.Skill == "" && !strings.HasPrefix(most.Agent, "-") && agents.CheckExists(ws, most.Agent) == nil {
		return ws.Command("set", most.Agent, lower)
	}
	if _, err := agents.NamedSkills(ws, []string{most.Skill}); most.Skill != "" && err == nil {
		return ws.Command("set", "--skill", most.Skill, lower)
	}
	return nil
}

func warnOfUnread(ws *workspace.Workspace, log Log) {
	for _, err := range log.Errors {
		ws.Warn(err.Error())
	}
	if log.UnreadLines > 0 {
		ws.Warn(fmt.Sprintf("lines that are broken or lack a field, and were skipped: %d", log.UnreadLines))
	}
	if log.FilesWithoutUsage > 0 {
		ws.Warn(fmt.Sprintf("logs with replies but no usage that can be summed, as from an older or a newer host: %d",
			log.FilesWithoutUsage))
	}
}

func leavesOut(ws *workspace.Workspace, query Query) func(Request) bool {
	project := ws.Absolute(query.Project)
	return func(request Request) bool {
		at := time.UnixMilli(request.UnixMilli)
		if at.Before(query.Since) || !query.Until.IsZero() && !at.Before(query.Until) {
			return true
		}
		if query.Project != "" && !store.IsInside(request.Dir, project) {
			return true
		}
		return len(query.Globs) > 0 && !slices.ContainsFunc(query.Globs, loggedAgent(request.Agent).Matches) &&
			(request.Skill == "" || !slices.ContainsFunc(query.Globs, loggedAgent(request.Skill).Matches))
	}
}

// loggedAgent is for a name that the inventory may no longer have.
func loggedAgent(name string) resolver.Agent {
	agent := inventory.SpecOfName(name)
	if at := strings.LastIndexByte(name, ':'); at >= 0 {
		agent.BareName = name[at+1:]
	}
	return agent
}
