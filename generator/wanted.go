package generator

import (
	"bytes"
	"strings"
	"sync"

	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/resolver/governance"
	"gsd-install/templates"
)

// A wantedFile is what is kept of one rendered agent. The content is rendered again if it must be written.
type wantedFile struct {
	sha256    string
	effort    resolver.Effort
	byDefault bool
	pin       resolver.Model
	fast      bool
	model     entry.Key
	refused   bool
	notes     []string
}

// A renderer renders templates for one folder.
type renderer struct {
	decide.Decider
	target inventory.Target
	// statement ends each prompt, where governance is on.
	statement string
	scratch   sync.Pool
}

// scratch is the memory that one rendering works in.
type scratch struct {
	content bytes.Buffer
	reading templates.Buffers
}

func newRenderer(d decide.Decider, target inventory.Target) *renderer {
	r := &renderer{Decider: d, target: target}
	r.scratch.New = func() any { return &scratch{} }
	if policy := d.ConfigForFiles(target.IsLocal()).Governance(); policy.Enabled {
		r.statement = governance.Statement(policy)
	}
	return r
}

func (r *renderer) newFile(spec resolver.Agent) decide.Decision {
	return r.Decide(inventory.FromTemplate(r.target, spec).Facts(), decide.NewFile{})
}

func (r *renderer) digest(t templates.Template, agent resolver.Agent) wantedFile {
	if refusal := r.Host.Refusal(t); refusal != "" {
		return wantedFile{refused: true, notes: []string{refusal}}
	}
	memory := r.scratch.Get().(*scratch)
	defer r.scratch.Put(memory)
	decision := r.newFile(agent)
	setup := decision.Setup
	text, notes := r.Host.Render(r.withStatement(t), setup)
	text, model, err := r.withModel(text, setup.Chosen)
	if err != nil {
		notes = append(notes, "the chosen model is not written: "+err.Error())
	}
	content := text.Into(&memory.content)
	return wantedFile{
		sha256:    entry.Hash(content),
		effort:    setup.Effort.Written,
		byDefault: decision.Effort.Source.Kind == resolver.BuiltInRule,
		pin:       setup.Pin,
		fast:      setup.Fast,
		model:     model,
		notes:     notes,
	}
}

// content reads the template's prompt again when it is called.
func (r *renderer) content(t *templates.Template) func(*bytes.Buffer) error {
	return func(into *bytes.Buffer) error {
		memory := r.scratch.Get().(*scratch)
		defer r.scratch.Put(memory)
		whole, err := t.WithBody(&memory.reading)
		if err != nil {
			return err
		}
		agent, _ := agentOfTemplate(whole)
		setup := r.newFile(agent).Setup
		text, _, _ := r.withModel(r.Host.Content(r.withStatement(whole), setup), setup.Chosen) // digest has noted an error
		text.Into(into)
		return nil
	}
}

// withModel sets the model as a sync would. With an error it gives the text as it was.
func (r *renderer) withModel(text host.Text, model resolver.Model) (host.Text, entry.Key, error) {
	if model == "" {
		return text, entry.Key{}, nil
	}
	content, key, err := entry.WithModel(r.Host, text.String(), model)
	if err != nil {
		return text, entry.Key{}, err
	}
	return host.Text{content}, key, nil
}

func (r *renderer) withStatement(t templates.Template) templates.Template {
	switch {
	case r.statement == "":
	case strings.HasSuffix(t.Body, "\n"):
		t.Body += "\n" + r.statement
	default:
		t.Body += "\n\n" + r.statement
	}
	return t
}

// A collection is the templates of one choice of sources, checked and rendered for each folder that has that choice.
type collection struct {
	sources
	set       templates.Set
	renderers []*renderer
	// change is nil but for add and remove.
	change *Change
	// isNewToAFolder says that one of the folders has no install yet.
	isNewToAFolder bool
	// files has, for each template, a file for each renderer.
	files  [][]wantedFile
	agents []resolver.Agent
}

// room keeps prompts only for a first install, since a later one writes few files. All else that is kept of an agent
// takes its share, so that a large install needs no more memory for this.
func (c *collection) room() templates.PromptBudget {
	if !c.isNewToAFolder {
		return templates.PromptBudget{}
	}
	return templates.PromptBudget{Bytes: 28 << 20, PerTemplate: 6 << 10}
}

func (c *collection) read() (err error) {
	c.set, c.files, err = templates.Scan(c.list, c.options, c.room(), func(t templates.Template) []wantedFile {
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

// A want is everything that an install wants of one folder: one column of a collection.
type want struct {
	*collection
	column int
}

func (w want) renderer() *renderer   { return w.renderers[w.column] }
func (w want) file(i int) wantedFile { return w.files[i][w.column] }

func (w want) entry(i int) entry.AgentFile {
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
