package host

import (
	"errors"
	"strings"

	"gsd-install/internal/sieve"
	"gsd-install/resolver"
)

// A File has the values that we read from an agent file.
type File struct {
	// Name is the value of the name key. [Host.NameOf] returns the name that the host actually uses.
	Name string
	// Described reports whether the file has a description. It is also true if the header is too broken to tell.
	Described bool
	// Model is the value of the model key.
	Model resolver.Model
	// Effort is the value of the effort key as it is written, which need not be a valid level.
	Effort string
	// HasEffort reports whether the effort key is present, even with an empty value.
	HasEffort bool
	// Option is an effort that is set through a provider's own option. It counts only if the effort key gives none.
	Option string
	// Tier is the value of the routing_tier key, which a hand-written file may have.
	Tier string
	// Prompt is the agent's prompt. A Format fills it in only if the host's Launcher needs it.
	Prompt string
	// Disabled is "true" or "false" if a key turns the agent off or on, and otherwise empty.
	Disabled string
	// Rejection is the reason why the host drops the file because of one of its keys, or "" if it does not.
	Rejection string
	// Fault is a problem with the file's syntax that may keep the host from loading it.
	Fault error
}

// Detached returns a copy of f without the prompt. The copy shares no memory with the text that f was read from, so
// keeping it does not keep that text alive.
func (f File) Detached() File {
	f.Name = strings.Clone(f.Name)
	f.Model = resolver.Model(strings.Clone(string(f.Model)))
	f.Effort = strings.Clone(f.Effort)
	f.Tier = strings.Clone(f.Tier)
	f.Option = strings.Clone(f.Option)
	f.Disabled = strings.Clone(f.Disabled)
	f.Prompt = ""
	return f
}

// A Format reads and edits one syntax of agent file. [Markdown] is the usual one.
type Format interface {
	// Read parses an agent file, whose effort is under effortKey. It returns an error only if it can read nothing. Lesser
	// problems go in File.Fault.
	Read(content, effortKey string) (File, error)
	// Set returns content with key set to value, or with key removed if value is empty. It keeps every other byte.
	Set(content, key, value string) (string, error)
	// Rebuild returns a sanitized copy of the file for the stage, which has only what allowed lets through. It also
	// returns the keys that it left out.
	Rebuild(content string, allowed sieve.AgentRules) (sanitized string, leftOut []string, err error)
}

// Read parses one of the host's agent files. The result has an effort only if the host reads efforts from files.
func (h *Host) Read(content string) (File, error) {
	if !h.HasFiles() {
		return File{}, errNoFiles
	}
	file, err := h.Format.Read(content, h.Carrier.Key)
	if h.Carrier.Channel != InFile {
		file.Effort = ""
		file.HasEffort = false
	}
	return file, err
}

// SetEffort returns content with its effort set to level, or removed if level is empty. It keeps every other byte. If
// the host does not read efforts from files, it returns content unchanged.
func (h *Host) SetEffort(content string, level resolver.Effort) (string, error) {
	if h.Carrier.Channel != InFile {
		return content, nil
	}
	return h.Format.Set(content, h.Carrier.Key, string(level))
}

// SafeCopy returns a copy of an agent file that is safe to give to a probe, because it has no prompt, secret or command
// of the user's. It also returns the keys that it left out.
func (h *Host) SafeCopy(content string) (sanitized string, leftOut []string, err error) {
	if !h.HasFiles() {
		return "", nil, errNoFiles
	}
	return h.Format.Rebuild(content, h.StagedAgent)
}

var errNoFiles = errors.New("this runtime has no agent files")
