package entry

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/resolver"
)

// An Adoption is the keys that we have set in someone else's agent. It belongs to the agent and not to the path, so
// it outlasts a rename, and a time in which the file is away.
type Adoption struct {
	// Path is where the agent was last seen.
	Path  string `json:"path"`
	Agent string `json:"agent"`
	// Fingerprint tells the agent when its name has changed. An entry of an earlier format has none.
	Fingerprint string `json:"fingerprint,omitempty"`
	// By is empty in an entry of an earlier format, which did not say.
	By   Adopter         `json:"by,omitempty"`
	Keys map[KeyName]Key `json:"keys"`
}

// An Adopter is what led to an adoption.
type Adopter string

// The adopters.
const (
	ByConfig  Adopter = "config"   // an edit of the config, such as set
	ByInclude Adopter = "include"  // effort-sync --include
	ByGSDCore Adopter = "gsd-core" // a sync of gsd-core's install
)

// Fingerprint is the same for two files that differ only in their line ends, the agent's name and the keys that we set.
func Fingerprint(h *host.Host, content string) string {
	passedOver := []string{"name", EffortKey.spelling(h), ModelKey.spelling(h)}
	var kept []byte
	for line := range strings.Lines(content) {
		key := line[:max(strings.IndexAny(line, ":="), 0)]
		if !slices.Contains(passedOver, strings.TrimSpace(key)) {
			kept = append(kept, line...)
		}
	}
	const digits = 16
	return Hash(kept)[:digits]
}

// IsApplied says that each of our keys is in the file as we set it.
func (a Adoption) IsApplied(h *host.Host, file host.File) bool {
	for name, key := range a.Keys {
		if name.isInFile(h) && !name.has(file, key.Value) {
			return false
		}
	}
	return true
}

// HasKeysInFile says that the agent's file holds something of ours.
func (a Adoption) HasKeysInFile(h *host.Host) bool {
	for name, key := range a.Keys {
		if name.isInFile(h) && key.Value != key.Original.Value {
			return true
		}
	}
	return false
}

// Original gives the file's values as its author meant them. One that somebody has changed since is theirs.
func (a Adoption) Original(file host.File) host.File {
	if key, isOurs := a.Keys[EffortKey]; isOurs && EffortKey.has(file, key.Value) {
		file.Effort = key.Original.Value
		file.HasEffort = key.Original.Number > 0
	}
	if key, isOurs := a.Keys[ModelKey]; isOurs && string(file.Model) == key.Value {
		file.Model = resolver.Model(key.Original.Value)
	}
	return file
}

// Plan gives the file these values, of which "" takes a key out, and gives its author's line back to every other key.
// It also gives the entry to record.
func (a Adoption) Plan(h *host.Host, file File, values map[KeyName]string) (Edit, Adoption) {
	next := a
	next.Path = file.Path
	content := string(file.Content)
	if !a.holds(h, content, values) {
		var err error
		if content, err = a.OriginalContent(h, content); err == nil {
			content, next.Keys, err = setKeys(h, content, values)
		}
		if err != nil {
			return file.rewrite("", err), a
		}
	}
	next.Fingerprint = Fingerprint(h, content)
	return file.rewrite(content, nil), next
}

// holds says that the entry and the file have these values already.
func (a Adoption) holds(h *host.Host, content string, values map[KeyName]string) bool {
	if !maps.EqualFunc(a.Keys, values, func(key Key, value string) bool { return key.Value == value }) {
		return false
	}
	file, err := h.Read(content)
	return err == nil && a.IsApplied(h, file)
}

// Revert gives each key its author's line.
func (a Adoption) Revert(h *host.Host, file File) Edit {
	return file.rewrite(a.OriginalContent(h, string(file.Content)))
}

// OriginalContent takes our keys out, in the reverse of the order in which they went in.
func (a Adoption) OriginalContent(h *host.Host, content string) (string, error) {
	file, err := h.Read(content)
	for _, name := range slices.Backward(keyNames()) {
		key, isOurs := a.Keys[name]
		if err == nil && isOurs && name.isInFile(h) && name.has(file, key.Value) {
			content, err = editor{h, name}.restore(content, key.Original, a.trustedPlace())
		}
	}
	return content, err
}

// trustedPlace is where the key stands now, unless an earlier release may have moved it.
func (a Adoption) trustedPlace() place {
	if a.Fingerprint == "" {
		return rememberedPlace
	}
	return presentPlace
}

func (a Adoption) check(h *host.Host) error {
	if !store.IsWithin(a.Path) || !h.Layout.Loads(a.Path) || a.Agent == "" {
		return errMisplaced(a.Path)
	}
	for name := range a.Keys {
		if !slices.Contains(keyNames(), name) {
			return fmt.Errorf("the entry %.200q has the unknown key %.40q", a.Path, name)
		}
	}
	return nil
}

// WithoutText gives the entry without the author's own lines, whose comments can hold anything.
func (a Adoption) WithoutText() Adoption {
	keys := map[KeyName]Key{}
	for name, key := range a.Keys {
		key.Original.Text = ""
		key.Original.Value = sieve.Word(key.Original.Value)
		keys[name] = key
	}
	a.Keys = keys
	return a
}
