package hosts

import (
	"errors"
	"fmt"
	"strings"

	"gsd-install/resolver"
	"gsd-install/templates"
)

// A File is what an installed agent file says.
type File struct {
	Name      string
	Model     resolver.Model
	Effort    string // as written, which need not be a level
	HasEffort bool
	Tier      string // a hand-written file's routing_tier
	Prompt    string // read only where a launch needs it
	// Fault is why the host may fail to load the file, if we can see a reason.
	Fault error
}

// A format is the syntax of a host's agent files.
type format interface {
	read(content, effortKey string) (File, error)
	// set gives key the value word, or removes it for "", and keeps every other byte.
	set(content, key, word string) (string, error)
	without(content string, keys []string) (rest string, removed []string, err error)
}

// Read reads an agent file of this host's.
func (h *Host) Read(content string) (File, error) { return h.format.read(content, h.EffortKey) }

// SetEffort sets the effort key, or removes it for "", and keeps every other byte.
func (h *Host) SetEffort(content string, level resolver.Effort) (string, error) {
	return h.format.set(content, h.EffortKey, string(level))
}

// Disarm gives the file without the keys that a probe must not act on, and names those that it had.
func (h *Host) Disarm(content string) (rest string, removed []string, err error) {
	return h.format.without(content, h.Probe.unsafeKeys)
}

// markdown is YAML frontmatter and then the prompt.
type markdown struct{}

func (markdown) read(content, effortKey string) (File, error) {
	document, err := templates.ReadDocument(content)
	if err != nil {
		return File{}, err
	}
	var file File
	model, _ := document.Get("model")
	file.Model = resolver.Model(model)
	file.Name, _ = document.Get("name")
	file.Tier, _ = document.Get("routing_tier")
	file.Effort, file.HasEffort = document.Get(effortKey)
	switch {
	case !strings.HasPrefix(strings.TrimPrefix(content, byteOrderMark), "---"):
		file.Fault = errors.New("the header does not start on the first line")
	case document.Fault != nil:
		file.Fault = fmt.Errorf("the header is not valid YAML (%w)", document.Fault)
	}
	return file, nil
}

func (markdown) set(content, key, word string) (string, error) {
	document, err := templates.ReadDocument(content)
	if err != nil {
		return "", err
	}
	return document.Set(key, word)
}

func (markdown) without(content string, keys []string) (string, []string, error) {
	document, err := templates.ReadDocument(content)
	if err != nil {
		return "", nil, err
	}
	return document.Without(keys)
}

const byteOrderMark = "\ufeff"

// markdownFile puts the effort on the header's first line, where SetEffort would put it.
func markdownFile(effortKey string, s Setup, header, body string) Text {
	effort := ""
	if s.Effort.Written != "" {
		effort = effortKey + ": " + string(s.Effort.Written) + "\n"
	}
	return Text{"---\n" + effort + header + "---\n", body}
}

// identityLines starts a header that is written anew, not kept from the template.
func identityLines(t templates.Template, s Setup) string {
	lines := templates.HeaderLine("name", t.Name) + templates.HeaderLine("description", t.Description)
	if s.Pin != "" {
		lines += templates.HeaderLine("model", string(s.Pin))
	}
	return lines
}
