package generator

import (
	"bytes"
	"slices"
	"strings"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

// An adopted agent is a hand-written one whose effort we set. Its entry keeps the line that its author wrote.

// addAdopted plans for the agents that the manifest has adopted, but for those at the paths that are taken.
func (p *FolderPlan) addAdopted(config *resolver.Config, taken map[string]bool) error {
	var paths []string
	for path, entry := range p.folder.entries() {
		if isAdoption(entry) && !taken[path] {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	slices.Sort(paths)
	reader, err := p.folder.reader()
	if err != nil {
		return err
	}
	agents, err := reader.readAll(paths, true)
	for _, agent := range agents {
		p.addAdoption(config, agent)
	}
	return err
}

// addAdoption gives a hand-written agent the config's effort, or else its author's.
func (p *FolderPlan) addAdoption(config *resolver.Config, agent Installed) {
	if agent.found.Info == nil {
		step := agentStep(agent.Relative, agent.Agent.Name, agent.Name)
		step.Action = Forget
		p.Steps = append(p.Steps, step)
		delete(p.next.Files, agent.Relative)
		return
	}
	authors := agent.authorsLine(p.Host)
	fit, isAuthors := agent.adoptedFit(p.Host, config)
	step := p.stepForEffort(agent, fit.Written)
	if isAuthors {
		step = p.stepBackToAuthor(agent, authors)
	} else {
		p.noteSyncOf(config, agent, fit)
	}
	if step.Action != Conflict {
		p.next.Files[agent.Relative] = store.Entry{
			Kind:  store.OneKey,
			Agent: agent.Agent.Name,
			Key:   &store.Key{Name: p.Host.Carrier.Key, Value: step.To, Earlier: authors},
		}
	}
	p.Steps = append(p.Steps, step)
}

// adoptedFit gives what an adopted agent is to have, and says whether that is its author's line, as it stands.
func (i Installed) adoptedFit(host *hosts.Host, config *resolver.Config) (fit hosts.Fit, isAuthors bool) {
	fit = host.Fit(config, config.Effort(i.Agent).Value, i.File.Model)
	cannotCarry := fit.Written == "" && fit.Loss != ""
	if i.ownEffort == "" || config.ConfiguredEffort(i.Agent).IsSet() && !cannotCarry {
		return fit, false
	}
	own := resolver.Effort(strings.ToLower(i.ownEffort))
	return hosts.Fit{Requested: own, Level: own, Written: own}, true
}

// isAsWeLeftIt says that nobody has changed an adopted agent's effort since we set it.
func (i Installed) isAsWeLeftIt() bool { return i.Adopted && i.File.Effort == i.entry.Key.Value }

// authorsLine gives the remembered line, unless the file has one that we did not write.
func (i Installed) authorsLine(host *hosts.Host) store.Earlier {
	if i.isAsWeLeftIt() {
		return i.entry.Key.Earlier
	}
	at, found := effortLine(host, i.Content)
	if !found {
		return store.Earlier{}
	}
	return store.Earlier{Value: i.File.Effort, Text: strings.SplitAfter(i.Content, "\n")[at], Line: at + 1}
}

// effortLine finds the effort's line, from 0, as the first that changes when the effort is taken out.
func effortLine(host *hosts.Host, content string) (at int, found bool) {
	without, err := host.SetEffort(content, "")
	if err != nil || without == content {
		return 0, false
	}
	before, after := strings.SplitAfter(content, "\n"), strings.SplitAfter(without, "\n")
	for at < len(after) && at < len(before)-1 && before[at] == after[at] {
		at++
	}
	return at, true
}

// withAuthorsLine puts the author's effort back. It takes the very line, in its place, wherever that costs no byte
// that the user has written since.
func withAuthorsLine(host *hosts.Host, content string, authors store.Earlier) (string, error) {
	bare, err := host.SetEffort(content, "")
	if err != nil || authors.Line <= 0 {
		return bare, err
	}
	lines := strings.SplitAfter(bare, "\n")
	places := []int{authors.Line - 1}
	if at, found := effortLine(host, content); found {
		places = append(places, at)
	}
	for _, at := range places {
		// Taking the effort out leaves a comment that shared its line, which the author's line then replaces.
		for _, replaced := range []int{0, 1} {
			if at+replaced > len(lines) {
				continue
			}
			candidate := strings.Join(slices.Concat(lines[:at], []string{authors.Text}, lines[at+replaced:]), "")
			without, err := host.SetEffort(candidate, "")
			if file, _ := host.Read(candidate); err == nil && without == bare && file.Effort == authors.Value {
				return candidate, nil
			}
		}
	}
	level, _ := resolver.ParseEffort(authors.Value) // any other word had no effect
	return host.SetEffort(content, level)
}

func (p *FolderPlan) stepBackToAuthor(agent Installed, authors store.Earlier) Step {
	step := agentStep(agent.Relative, agent.Agent.Name, agent.Name)
	step.From = agent.File.Effort
	step.To = authors.Value
	if p.Host.Carrier.Channel != hosts.InFile || agent.Problem == nil && step.From == step.To {
		return step
	}
	restored, err := withAuthorsLine(p.Host, agent.Content, authors)
	step.rewrite(agent, restored, err)
	return step
}

// addRelease ends an adoption.
func (p *FolderPlan) addRelease(path string, last store.Entry) error {
	reader, err := p.folder.reader()
	if err != nil {
		return err
	}
	agent, err := reader.read(path, true, &bytes.Buffer{})
	if err != nil {
		return err
	}
	step := agentStep(path, last.Agent, last.Agent)
	step.Action = Forget
	if agent.found.Info != nil {
		step = p.stepBackToAuthor(agent, agent.authorsLine(p.Host))
	}
	if step.Action != Conflict {
		delete(p.next.Files, path)
	}
	p.Steps = append(p.Steps, step)
	return nil
}

// asItsAuthorLeftIt gives what a backup should hold of a file that may have been adopted.
func asItsAuthorLeftIt(host *hosts.Host, content string, entry store.Entry) string {
	if file, err := host.Read(content); err == nil && isAdoption(entry) && file.Effort == entry.Key.Value {
		if restored, err := withAuthorsLine(host, content, entry.Key.Earlier); err == nil {
			return restored
		}
	}
	return content
}
