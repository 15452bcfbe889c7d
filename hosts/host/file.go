package host

import (
	"errors"
	"strings"

	"gsd-install/internal/sieve"
	"gsd-install/resolver"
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
	// Option is an effort in the provider's own terms, which counts where the host's key gives none.
	Option string
	// Rejection says why the host drops the file for one of its keys, and Disabled is "true" or "false" if a key says.
	Rejection, Disabled string
}

// Detached gives the file without its prompt, and sharing no memory with the text that it was read from.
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

// A Format is the syntax of a host's agent files.
type Format interface {
	Read(content, effortKey string) (File, error)
	// Set gives key the value, or removes it for "", and keeps every other byte.
	Set(content, key, value string) (string, error)
	// Rebuild gives a stand-in for the file, and names the keys that it lacks.
	Rebuild(content string, allowed sieve.AgentRules) (standIn string, leftOut []string, err error)
}

// Read reads an agent file of this host's. It has an effort only where the Channel is InFile.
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

// SetEffort sets the effort key, or removes it for "", and keeps every other byte.
// Where the Channel is not InFile, it changes nothing.
func (h *Host) SetEffort(content string, level resolver.Effort) (string, error) {
	if h.Carrier.Channel != InFile {
		return content, nil
	}
	return h.Format.Set(content, h.Carrier.Key, string(level))
}

// SafeCopy gives a stand-in for the file, on which a probe can act safely, and names the keys that it lacks.
func (h *Host) SafeCopy(content string) (rest string, removed []string, err error) {
	if !h.HasFiles() {
		return "", nil, errNoFiles
	}
	return h.Format.Rebuild(content, h.StagedAgent)
}

var errNoFiles = errors.New("this runtime has no agent files")
