package generator

import (
	"slices"

	"gsd-install/generator/entry"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A wantedFile summarizes one template as rendered for one folder. To save memory it does not keep the content, which
// is rendered again if the file has to be written.
type wantedFile struct {
	sha256    string
	effort    resolver.Effort
	byDefault bool // see Step.ByDefault
	pin       resolver.Model
	fast      bool
	model     entry.Key
	refused   bool // the host cannot take the template, and notes says why
	notes     []string
}

// A collection is the templates of one selection of sources, checked once and rendered for each folder that has that
// selection.
type collection struct {
	foundSources
	set templates.Set
	// renderers has one renderer for each of those folders.
	renderers []*renderer
	// change is set only by the add and remove commands.
	change *Change
	// hasFirstInstall reports whether one of the folders has no install yet.
	hasFirstInstall bool
	// files[i][j] is set.Templates[i] as rendered by renderers[j].
	files [][]wantedFile
	// agents[i] is the agent that set.Templates[i] describes.
	agents []resolver.Agent
}

// promptBudget returns how much memory the scan may use to keep prompts, so that they need not be read twice. Only a
// first install keeps any, because a later one writes few files. PerTemplate deducts the other data that is kept for
// each agent, so that the prompts do not add to the memory of a large install.
func (c *collection) promptBudget() templates.PromptBudget {
	if !c.hasFirstInstall {
		return templates.PromptBudget{}
	}
	return templates.PromptBudget{Bytes: 28 << 20, PerTemplate: 6 << 10}
}

// read scans and renders the templates, and fills in set, files and agents.
func (c *collection) read() (err error) {
	c.set, c.files, err = templates.Scan(c.list, c.options, c.promptBudget(), func(t templates.Template) []wantedFile {
		agent, _ := agentOfTemplate(t)
		files := make([]wantedFile, len(c.renderers))
		for i, r := range c.renderers {
			files[i] = r.digest(t, agent)
		}
		return files
	})
	c.agents = make([]resolver.Agent, len(c.set.Templates))
	for i, t := range c.set.Templates {
		agent, warnings := agentOfTemplate(t)
		c.agents[i] = agent
		c.set.Warnings = append(c.set.Warnings, warnings...)
	}
	return err
}

// A wantedState is what an install should put in one folder. It is that folder's view of a collection.
type wantedState struct {
	*collection
	folderIndex int // the index in collection.renderers
}

func (w wantedState) renderer() *renderer   { return w.renderers[w.folderIndex] }
func (w wantedState) file(i int) wantedFile { return w.files[i][w.folderIndex] }

// entry returns the manifest entry for template i.
func (w wantedState) entry(i int) entry.AgentFile {
	agent, file := w.agents[i], w.file(i)
	ours := entry.AgentFile{
		SHA256:         file.sha256,
		Agent:          agent.Name,
		Effort:         file.effort,
		Pin:            file.pin,
		Fast:           file.fast,
		Model:          file.model,
		Source:         w.remembered.Sources[w.set.Templates[i].Source].Name,
		Template:       agent.Template,
		TemplateFormat: agent.Format,
		TemplateEffort: agent.Effort,
		TemplateTier:   agent.Tier,
		TemplateModel:  agent.Model,
	}
	if name := w.renderer().Host.NameFor(w.set.Templates[i]); name != agent.Name {
		ours.Name = name
	}
	return ours
}

// isGoneFromSource reports whether the agent was chosen by name or glob, and its source has since renamed or removed
// it.
func (w wantedState) isGoneFromSource(last entry.AgentFile) bool {
	at := slices.IndexFunc(w.remembered.Sources, func(source entry.Source) bool { return isFrom(last, source.Name) })
	return at >= 0 && !w.set.MayBeUnreadable(last.Template) && w.set.NoLongerOffers(at, last.Agent)
}

// unusedSourceWarnings returns a warning for each source that provides neither a chosen template nor the base of one.
func (c *collection) unusedSourceWarnings() []templates.Problem {
	isUsed := make([]bool, len(c.list))
	for _, t := range c.set.Templates {
		isUsed[t.Source] = true
	}
	for _, source := range c.set.BaseSources() {
		isUsed[source] = true
	}
	var warnings []templates.Problem
	for i, source := range c.remembered.Sources {
		if !isUsed[i] {
			warnings = append(
				warnings,
				templates.Problem{
					Path:    source.Name,
					Message: "gives no agent any more; the remove command takes a source out",
				},
			)
		}
	}
	return warnings
}
