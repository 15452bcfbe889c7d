package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/hosts/usage"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// A UsageQuery chooses requests, and how they are summed. A zero time or an empty field chooses all.
type UsageQuery struct {
	Globs []string
	// Since is the first moment that counts, and Until the first that does not.
	Since, Until time.Time
	Project      string
	By           []usage.Dimension
	Prices       usage.Prices
	Progress     func(done, total int)
}

// A Usage is what the logs say.
type Usage struct {
	Rows []usage.Row
	// ByAgent has the same requests by agent and effort.
	ByAgent                               []usage.Row
	Looked                                []string
	Files, UnreadLines, FilesWithoutUsage int
}

// Usage reads the logs of the named hosts, or of all.
func (w *Workspace) Usage(query UsageQuery) (Usage, error) {
	if err := generator.CheckGlobs("the pattern", query.Globs); err != nil {
		return Usage{}, err
	}
	if w.options.ConfigDir != "" && len(w.options.Hosts) != 1 {
		return Usage{}, errConfigDir
	}
	var result Usage
	var sources []usage.Source
	for _, target := range w.targetsWith(Global, w.options.Hosts, anyFolder) {
		source := usage.Source{Host: target.Host.ID, Dir: target.Dir}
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
	policies := usageJudge{w, map[string]*Workspace{}, map[usage.Context]usage.Verdict{}}
	result.Rows = usage.Sum(requests, query.By, policies.verdict, query.Prices)
	result.ByAgent = usage.Sum(requests, []usage.Dimension{usage.ByAgent, usage.ByEffort}, policies.verdict, nil)
	return result, nil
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
		return len(query.Globs) > 0 && !slices.ContainsFunc(query.Globs, loggedAgent(request.Agent).Matches)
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

// A usageJudge says what the policy gives today in the folder that a request was made in.
type usageJudge struct {
	*Workspace
	byDir    map[string]*Workspace
	verdicts map[usage.Context]usage.Verdict
}

func (j usageJudge) verdict(context usage.Context) usage.Verdict {
	context.Spawn = ""
	context.Effort = ""
	if verdict, isKnown := j.verdicts[context]; isKnown {
		return verdict
	}
	there := j.in(context.Dir)
	verdict := usage.Verdict{Project: cmp.Or(there.Project, context.Dir)}
	if context.Agent != usage.Main {
		host := hosts.ForRuntime(context.Host)
		d := there.decideRequest(host, context)
		verdict.Wanted = d.Effort.Sent
		verdict.WantedModel = d.Model.Wanted
		verdict.IsOffModel = d.Model.Wanted != "" && !d.Model.Wanted.IsInherit() &&
			!hostdef.IsModel(host, d.Model.Wanted, context.Model) &&
			(d.State != InStep || !hostdef.IsModel(host, d.Model.Sent, context.Model))
	}
	j.verdicts[context] = verdict
	return verdict
}

// in gives the workspace of a folder, which need no longer exist.
func (j usageJudge) in(dir string) *Workspace {
	if j.byDir[dir] != nil {
		return j.byDir[dir]
	}
	env := j.Environment
	env.Dir = j.Absolute(cmp.Or(dir, j.Home))
	absolute := func(given string) string {
		if given == "" {
			return ""
		}
		return j.Absolute(given)
	}
	options := Options{
		Hosts:     j.options.Hosts,
		Home:      absolute(j.options.Home),
		Config:    absolute(j.options.Config),
		ConfigDir: absolute(j.options.ConfigDir),
	}
	there, _ := Locate(env, options) // only options that are left out here can fail it
	if err := there.LoadConfig(); err != nil {
		j.warn(err.Error() + " (going on without this file)")
	}
	j.byDir[dir] = there
	return there
}

func (w *Workspace) decideRequest(host *hosts.Host, context usage.Context) decide.Decision {
	agent, isKnown := w.find(host, context.Agent)
	if !isKnown {
		agent = inventory.Unlisted(host, context.Agent)
	}
	return w.judgeFor(host).decide(agent, decide.PastRequest{Model: context.Model})
}
