package host

import (
	"errors"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// defaultRenderFile is the default for Host.RenderFile.
func defaultRenderFile(t templates.Template, s Setup) (Text, []string) {
	var notes []string
	if t.Tools.Limited() {
		notes = append(notes, "the tool limit is lost, because this host has none per agent")
	}
	return MarkdownFile(s, IdentityLines(t, s), t.Body), notes
}

// MarkdownFile assembles an agent file from header lines and a prompt. If the host reads efforts from files, it adds
// the effort as the header's first line, which is where [Host.SetEffort] would put it. s must be the Setup that was
// passed to Host.RenderFile.
func MarkdownFile(s Setup, header, body string) Text {
	effort := ""
	if s.carrier.Channel == InFile && s.Effort.Written != "" {
		effort = s.carrier.Key + ": " + string(s.Effort.Written) + "\n"
	}
	return Text{"---\n" + effort + header + "---\n", body}
}

// IdentityLines returns the header lines for the name, the description and the pinned model. They start a header that
// is written from scratch, and not copied from the template.
func IdentityLines(t templates.Template, s Setup) string {
	lines := templates.HeaderLine("name", t.Name) + templates.HeaderLine("description", t.Description)
	if s.Pin != "" {
		lines += templates.HeaderLine("model", string(s.Pin))
	}
	return lines
}

// Markdown is the [Format] of a file that has a YAML header between two --- lines, and then the prompt.
type Markdown struct {
	// Inspect fills in the fields that come from keys that only this host has. Read calls it last. It may be nil.
	Inspect func(document templates.Document, into *File)
}

// Read parses an agent file. It returns an error if the file has no header. A header that is not valid YAML is read
// line by line, as some hosts do, and is reported in File.Fault.
func (m Markdown) Read(content, effortKey string) (File, error) {
	document, err := templates.ReadDocument(content)
	if err != nil {
		return File{}, err
	}
	var file File
	description, _ := document.Get("description")
	file.Described = description != "" || document.YAMLError != nil
	model, _ := document.Get("model")
	file.Model = resolver.Model(model)
	file.Name, _ = document.Get("name")
	file.Tier, _ = document.Get("routing_tier")
	file.Effort, file.HasEffort = document.Get(effortKey)
	switch {
	case !strings.HasPrefix(text.TrimBOM(content), "---"):
		file.Fault = errors.New("the header does not start on the first line")
	case document.YAMLError != nil:
		file.Fault = fmt.Errorf("the header is not valid YAML (%w)", document.YAMLError)
	}
	if m.Inspect != nil {
		m.Inspect(document, &file)
	}
	return file, nil
}

// Set returns content with key set to value in its header, or with key removed if value is empty. It keeps every other
// byte.
func (Markdown) Set(content, key, value string) (string, error) {
	document, err := templates.ReadDocument(content)
	if err != nil {
		return "", err
	}
	return document.Set(key, value)
}

// Rebuild returns a sanitized copy of the file, and the keys that it left out. If the header is broken, the copy is
// broken in the same way, and no keys are returned.
func (Markdown) Rebuild(content string, allowed sieve.AgentRules) (string, []string, error) {
	document, err := templates.ReadDocument(content)
	if err != nil {
		return "", nil, err
	}
	opening, header, body := document.Sections()
	ending := "---\n" + sieve.Prompt(body)
	var decoded sieve.Object
	err = yaml.Unmarshal([]byte(header), &decoded)
	// A host may end the header at any ---, even within a value, so such a header counts as broken too.
	if err != nil || strings.Contains(header, "---") {
		return opening + allowed.BrokenHeader(header) + ending, nil, nil //nolint:nilerr // the copy is broken alike
	}
	kept, leftOut := allowed.Header(decoded)
	encoded, err := yaml.Marshal(kept)
	return opening + string(encoded) + ending, leftOut, err
}
