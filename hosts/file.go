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
	Described bool
	Model     resolver.Model
	Effort    string // as written, which need not be a level
	HasEffort bool
	Tier      string // a hand-written file's routing_tier
	Prompt    string // read only where a launch needs it
	// Fault is why the host may fail to load the file, if we can see a reason.
	Fault error
}

// Detached gives the file without its prompt, and sharing no memory with the text that it was read from.
func (f File) Detached() File {
	f.Name = strings.Clone(f.Name)
	f.Model = resolver.Model(strings.Clone(string(f.Model)))
	f.Effort = strings.Clone(f.Effort)
	f.Tier = strings.Clone(f.Tier)
	f.Prompt = ""
	return f
}

// A format is the syntax of a host's agent files.
type format interface {
	read(content, effortKey string) (File, error)
	// set gives key the value word, or removes it for "", and keeps every other byte.
	set(content, key, word string) (string, error)
	without(content string, keys []string) (rest string, removed []string, err error)
}

// Read reads an agent file of this host's. It has an effort only where the Channel is InFile.
func (h *Host) Read(content string) (File, error) {
	file, err := h.format.read(content, h.Carrier.Key)
	if h.Carrier.Channel != InFile {
		file.Effort = ""
		file.HasEffort = false
	}
	return file, err
}

// SetEffort sets the effort key, or removes it for "", and keeps every other byte.
// Where the Channel is not InFile, it changes nothing.
func (h *Host) SetEffort(content string, level resolver.Effort) (string, error) {
	if h.Carrier.Channel != InFile {
		return content, nil
	}
	return h.format.set(content, h.Carrier.Key, string(level))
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
	description, _ := document.Get("description")
	file.Described = description != "" || document.Fault != nil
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

// noFiles is the format of a runtime that has no agent files.
type noFiles struct{}

var errNoFiles = errors.New("this runtime has no agent files")

func (noFiles) read(string, string) (File, error)                  { return File{}, errNoFiles }
func (noFiles) set(string, string, string) (string, error)         { return "", errNoFiles }
func (noFiles) without(string, []string) (string, []string, error) { return "", nil, errNoFiles }
