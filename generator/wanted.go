package generator

import (
	"bytes"
	"hash/maphash"
	"strings"
	"sync"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/resolver/governance"
	"gsd-install/templates"
)

// A wantedFile is what is kept of one rendered agent. The content is rendered again if it must be written.
type wantedFile struct {
	sha256 string
	// fingerprint tells, far faster than the hash, whether a file is the content byte for byte.
	fingerprint uint64
	effort      resolver.Effort
	byDefault   bool
	pin         resolver.Model
	fast        bool
	refused     bool
	notes       []string
}

// A renderer renders templates for one folder.
type renderer struct {
	host   *hosts.Host
	config *resolver.Config
	// statement ends each prompt, where governance is on.
	statement string
	seed      maphash.Seed
	scratch   sync.Pool
}

// scratch is the memory that one rendering works in.
type scratch struct {
	content bytes.Buffer
	reading templates.Buffers
}

func newRenderer(host *hosts.Host, config *resolver.Config) *renderer {
	r := &renderer{host: host, config: config, seed: maphash.MakeSeed()}
	r.scratch.New = func() any { return &scratch{} }
	if policy := config.Governance(); policy.Enabled {
		r.statement = governance.Statement(policy)
	}
	return r
}

func (r *renderer) digest(t templates.Template, agent resolver.Agent) wantedFile {
	if refusal := r.host.Refusal(t); refusal != "" {
		return wantedFile{refused: true, notes: []string{refusal}}
	}
	memory := r.scratch.Get().(*scratch)
	defer r.scratch.Put(memory)
	setup := r.host.Setup(r.config, agent)
	text, notes := r.host.Render(r.withStatement(t), setup)
	content := text.Into(&memory.content)
	return wantedFile{
		sha256:      store.Hash(content),
		fingerprint: maphash.Bytes(r.seed, content),
		effort:      setup.Effort.Written,
		byDefault:   r.config.Effort(agent).Source.IsBuiltIn(),
		pin:         setup.Pin,
		fast:        setup.Fast,
		notes:       notes,
	}
}

// matches says that content is the wanted file, line ends aside.
func (r *renderer) matches(wanted wantedFile, content []byte) bool {
	if maphash.Bytes(r.seed, content) == wanted.fingerprint {
		return true
	}
	return bytes.IndexByte(content, '\r') >= 0 && store.Hash(content) == wanted.sha256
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
		r.host.Content(r.withStatement(whole), r.host.Setup(r.config, agent)).Into(into)
		return nil
	}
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
	// isNewToAFolder says that one of the folders has no install yet.
	isNewToAFolder bool
	// files has, for each template, a file for each renderer.
	files  [][]wantedFile
	agents []resolver.Agent
}

// room keeps prompts only for a first install, since a later one writes few files. All else that is kept of an agent
// takes its share, so that a large install needs no more memory for this.
func (c *collection) room() templates.Room {
	if !c.isNewToAFolder {
		return templates.Room{}
	}
	return templates.Room{Bytes: 28 << 20, PerTemplate: 6 << 10}
}

func (c *collection) read() (err error) {
	c.set, c.files, err = templates.Scan(c.list, c.options(), c.room(), func(t templates.Template) []wantedFile {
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

func (w want) entry(i int) store.Entry {
	agent, file := w.agents[i], w.file(i)
	entry := store.Entry{
		Kind:           store.WholeFile,
		SHA256:         file.sha256,
		Agent:          agent.Name,
		Effort:         file.effort,
		Pin:            file.pin,
		Fast:           file.fast,
		Template:       agent.Template,
		TemplateFormat: agent.Format,
		TemplateEffort: agent.Effort,
		TemplateTier:   agent.Tier,
		TemplateModel:  agent.Model,
	}
	if name := w.renderer().host.NameFor(w.set.Templates[i]); name != agent.Name {
		entry.Name = name
	}
	return entry
}
