package usage

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"gsd-install/cmd/gsd-install/internal/usage/prices"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// A Query selects requests, and says how to group them. A zero time or an empty filter selects all requests.
type Query struct {
	// Globs select requests by the name of their agent or skill.
	Globs []string
	// Since is inclusive, and Until is exclusive.
	Since, Until time.Time
	Project      string
	// Now is the present time.
	Now time.Time
	By  []Dimension
	// PriceFile is the path of a price file, as the user typed it. Its prices win over the list prices.
	PriceFile string
	// Progress is called after each log file, from any goroutine. It must not be nil.
	Progress func(done, total int)
}

// A Summary is the result of a Query.
type Summary struct {
	// Rows has the selected requests, grouped as the query asked.
	Rows        []Row
	Changes     []Change
	Suggestions []Suggestion
	// Sessions has what the session itself has cost on each host where no agent has cost more.
	Sessions map[resolver.Runtime]float64
	// Prices is the list that the costs come from.
	Prices *prices.Book
	// Cost is the total, in dollars, of the requests that have a price.
	Cost float64
	// Unpriced has the models of the requests that have no price.
	Unpriced []resolver.Model
	// Guessed maps each model that is priced as its forerunner to that forerunner.
	Guessed map[resolver.Model]resolver.Model
	// PricesDate is the day on which the list prices were read.
	PricesDate string
	// SearchedDirs has the folders that were searched for logs.
	SearchedDirs []string
	// Files, UnreadLines and FilesWithoutUsage are copied from the Log.
	Files, UnreadLines, FilesWithoutUsage int
}

// Summarize reads the logs of the hosts that the user named, or of all hosts, and sums the requests that the query
// selects. A log that cannot be read causes a warning and not an error.
func Summarize(ws *workspace.Workspace, query Query) (Summary, error) {
	if err := generator.CheckGlobs("the pattern", query.Globs); err != nil {
		return Summary{}, err
	}
	book, err := PriceBook(ws, query.PriceFile)
	if err != nil {
		return Summary{}, err
	}
	result := Summary{Prices: book, PricesDate: book.Date, Guessed: map[resolver.Model]resolver.Model{}}
	price := PricerFor(book)
	var sources []Source
	for _, target := range ws.TargetsWith(workspace.Global, ws.Options.Hosts, workspace.AnyFolder) {
		source := SourceOf(ws, target)
		if len(source.Folders()) == 0 && len(ws.Options.Hosts) > 0 {
			ws.Warn("the logs of " + target.Host.Title + " are not read")
		}
		sources = append(sources, source)
		if len(source.Folders()) > 0 {
			maps.Copy(book.OwnNames, ws.Snapshot(target.Host).Settings.OwnNames)
		}
		result.SearchedDirs = append(result.SearchedDirs, source.Folders()...)
	}
	log := Read(ws.Disk.Fs, sources, query.Since, query.Progress)
	result.Files = log.Files
	result.UnreadLines = log.UnreadLines
	result.FilesWithoutUsage = log.FilesWithoutUsage
	warnAboutUnread(ws, log)
	requests := slices.DeleteFunc(log.Requests, excludedBy(ws, query))
	policyOf := lookUpPolicies(ws, requests)
	forgetUnsentLevels(requests, policyOf)
	result.Rows = Tabulate(requests, query.By, policyOf, price)
	_ = ws.LoadConfig() // a broken config counts as empty, and lookUpPolicies has warned of any that matters
	result.Changes, result.Suggestions = adviser{ws, book, requests, policyOf, query.Now}.advise()
	result.Sessions = costliestSessions(result.Rows)
	for _, row := range result.Rows {
		result.Cost += row.KnownCost
	}
	isInDoubt := slices.ContainsFunc(result.Rows, func(row Row) bool { return row.Cost == nil || row.IsGuess })
	if isInDoubt {
		result.Unpriced, result.Guessed = modelsInDoubt(requests, price)
	}
	warnAboutPrices(ws, book, query.PriceFile, isInDoubt)
	return result, nil
}

// costliestSessions returns the value of Summary.Sessions.
func costliestSessions(rows []Row) map[resolver.Runtime]float64 {
	costs := map[Spender]float64{}
	for _, row := range rows {
		costs[Spender{Host: row.Host, Agent: row.Agent}] += row.KnownCost
	}
	sessions := map[resolver.Runtime]float64{}
	for spender, cost := range costs {
		if spender.Agent == logs.Main && cost > 0 {
			sessions[spender.Host] = cost
		}
	}
	for spender, cost := range costs {
		if cost > sessions[spender.Host] {
			delete(sessions, spender.Host)
		}
	}
	return sessions
}

// modelsInDoubt returns the values of Summary.Unpriced and Summary.Guessed.
func modelsInDoubt(requests []Request, price Pricer) ([]resolver.Model, map[resolver.Model]resolver.Model) {
	unpriced := map[resolver.Model]bool{}
	guessed := map[resolver.Model]resolver.Model{}
	for _, request := range requests {
		if cost := price(request); !cost.IsPriced {
			unpriced[cmp.Or(request.Model, "(unknown)")] = true
		} else if cost.GuessedFrom != "" {
			guessed[request.Model] = cost.GuessedFrom
		}
	}
	return slices.Sorted(maps.Keys(unpriced)), guessed
}

// warnAboutPrices names the entries of the user's price file that are faulty. If a price is missing, it also names
// those that match no model, unless there are so many that the file must be a general list.
func warnAboutPrices(ws *workspace.Workspace, book *prices.Book, file string, isPriceMissing bool) {
	const maxNames = 10
	for _, fault := range book.Faults() {
		ws.Warn("--prices " + file + ": " + fault)
	}
	if unused := book.Unused(); isPriceMissing && len(unused) > 0 && len(unused) <= maxNames {
		ws.Warn(fmt.Sprintf("--prices %s: no request is to a model named %q", file, unused))
	}
}

// SourceOf returns where a host keeps its logs. The target must be the host's global folder.
func SourceOf(ws *workspace.Workspace, target inventory.Target) Source {
	format := target.Host.Logs
	source := Source{Host: target.Host.ID, Dir: target.Dir}
	isUsualDir := target.Dir == target.Host.GlobalDir(ws.Home, func(string) string { return "" })
	configDir := cmp.Or(ws.DirFromEnv("XDG_CONFIG_HOME"), filepath.Join(ws.Home, ".config"))
	earlier := filepath.Join(configDir, format.EarlierFolder)
	if format.EarlierFolder != "" && isUsualDir && ws.Disk.IsDir(earlier) {
		source.Extra = earlier
	}
	if database := format.Database; database != nil {
		data := cmp.Or(ws.DirFromEnv("XDG_DATA_HOME"), filepath.Join(ws.Home, ".local", "share"))
		source.Dir = filepath.Join(data, database.Folder)
		if named := ws.Getenv(database.Variable); named != "" && named != ":memory:" {
			source.Extra = host.ResolvePath(source.Dir, named)
		}
	}
	return source
}

// PriceBook returns the list prices, overridden by those in the file that --prices names. file is "" if there is none.
func PriceBook(ws *workspace.Workspace, file string) (*prices.Book, error) {
	if file == "" {
		return prices.NewBook(nil), nil
	}
	var userPrices prices.Table
	content, err := ws.Disk.ReadFile(ws.Absolute(file))
	if err == nil {
		userPrices, err = prices.Parse(content)
	}
	if err != nil {
		return nil, fmt.Errorf("--prices %s: %w", file, err)
	}
	return prices.NewBook(userPrices), nil
}

func warnAboutUnread(ws *workspace.Workspace, log Log) {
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

// excludedBy returns a function that reports whether the query excludes a request.
func excludedBy(ws *workspace.Workspace, query Query) func(Request) bool {
	project := ws.Disk.RealPath(ws.Absolute(query.Project))
	var inProject sync.Map // from a logged folder to whether it is in the project
	isInProject := func(dir string) bool {
		isInside, isKnown := inProject.Load(dir)
		if !isKnown {
			place, _ := store.Follow(ws.Disk, dir)
			isInside = store.IsInside(place, project)
			inProject.Store(dir, isInside)
		}
		return isInside.(bool)
	}
	matchesGlobs := func(name string) bool { return slices.ContainsFunc(query.Globs, loggedAgent(name).Matches) }
	return func(request Request) bool {
		at := time.UnixMilli(request.UnixMilli)
		isTooLate := !query.Until.IsZero() && !at.Before(query.Until)
		if at.Before(query.Since) || isTooLate {
			return true
		}
		if query.Project != "" && !isInProject(request.Dir) {
			return true
		}
		if len(query.Globs) == 0 || matchesGlobs(request.Agent) {
			return false
		}
		return request.Skill == "" || !matchesGlobs(request.Skill)
	}
}

// loggedAgent returns an agent to match globs against. It is built from the logged name alone, because the agent may no
// longer exist.
func loggedAgent(name string) resolver.Agent {
	agent := inventory.SpecOfName(name)
	if at := strings.LastIndexByte(name, ':'); at >= 0 {
		agent.BareName = name[at+1:]
	}
	return agent
}
