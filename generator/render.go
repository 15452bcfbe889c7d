package generator

import (
	"bytes"
	"fmt"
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

// A renderer renders templates for one folder.
type renderer struct {
	decide.Decider
	target inventory.Target
	// governanceStatement is appended to each prompt. It is empty if governance is off.
	governanceStatement string
	pool                sync.Pool // of *renderBuffers
}

// renderBuffers is the memory for rendering one template. It is reused for the next.
type renderBuffers struct {
	content         bytes.Buffer
	templateBuffers templates.Buffers
}

func newRenderer(d decide.Decider, target inventory.Target) *renderer {
	r := &renderer{Decider: d, target: target}
	r.pool.New = func() any { return &renderBuffers{} }
	if policy := d.ConfigForFile(r.factsOf(resolver.Agent{})).Governance(); policy.Enabled {
		r.governanceStatement = governance.Statement(policy)
	}
	return r
}

// factsOf returns the facts of an agent that is about to be installed.
func (r *renderer) factsOf(spec resolver.Agent) decide.AgentFacts {
	return inventory.FromTemplate(r.target, spec).Facts()
}

func (r *renderer) decideNewFile(spec resolver.Agent) decide.Decision {
	return r.Decide(r.factsOf(spec), decide.NewFile{})
}

// digest renders a template and returns a summary of the result. It is safe for concurrent use.
func (r *renderer) digest(t templates.Template, agent resolver.Agent) wantedFile {
	if refusal := r.Host.SkipReason(t); refusal != "" {
		return wantedFile{refused: true, notes: []string{refusal}}
	}
	buffers := r.pool.Get().(*renderBuffers)
	defer r.pool.Put(buffers)
	decision := r.decideNewFile(agent)
	setup := decision.Setup
	text, notes := r.Host.Render(r.withGovernance(t), setup)
	text, model, err := r.withModel(text, setup.Chosen)
	if err != nil {
		notes = append(notes, "the chosen model is not written: "+err.Error())
	}
	content := text.Into(&buffers.content)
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

// content returns a function that renders the template into a buffer. That function reads the prompt again if the scan
// did not keep it.
func (r *renderer) content(t *templates.Template) func(*bytes.Buffer) error {
	return func(into *bytes.Buffer) error {
		buffers := r.pool.Get().(*renderBuffers)
		defer r.pool.Put(buffers)
		withBody, err := t.WithBody(&buffers.templateBuffers)
		if err != nil {
			return err
		}
		agent, _ := agentOfTemplate(withBody)
		setup := r.decideNewFile(agent).Setup
		text := r.Host.Content(r.withGovernance(withBody), setup)
		text, _, _ = r.withModel(text, setup.Chosen) // digest has already turned any error into a note
		text.Into(into)
		return nil
	}
}

// withModel returns text with the chosen model set in the same way as a sync sets it, and the record of that key. If
// there is an error, it returns text unchanged.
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

// withGovernance returns the template with the governance statement, if there is one, as its last paragraph.
func (r *renderer) withGovernance(t templates.Template) templates.Template {
	if r.governanceStatement == "" {
		return t
	}
	separator := "\n\n"
	if strings.HasSuffix(t.Body, "\n") {
		separator = "\n"
	}
	t.Body += separator + r.governanceStatement
	return t
}

// agentOfTemplate returns the agent that a template describes. An invalid effort or tier is ignored, with a warning.
func agentOfTemplate(t templates.Template) (resolver.Agent, []templates.Problem) {
	var warnings []templates.Problem
	warn := func(key string, value templates.Value, err error) {
		if err != nil && value.Line > 0 {
			message := fmt.Sprintf("%s: ignored: %v", key, err)
			warnings = append(warnings, templates.Problem{Path: t.Path, Line: value.Line, Message: message})
		}
	}
	agent := resolver.Agent{
		Name:     t.Name,
		FileName: t.FileName,
		Template: t.Path,
		Format:   resolver.Runtime(t.Format),
		Model:    resolver.Model(t.Model),
	}
	var err error
	if t.Effort.Line > 0 {
		parse := resolver.ParseEffort
		if t.MayBeUltra() {
			parse = resolver.ParseOwnEffort
		}
		agent.Effort, err = parse(t.Effort.Text)
		warn("effort", t.Effort, err)
	}
	if t.RoutingTier.Line > 0 {
		agent.Tier, err = resolver.ParseEnum(t.RoutingTier.Text, resolver.Tiers())
		warn("routing_tier", t.RoutingTier, err)
	}
	return agent, warnings
}
