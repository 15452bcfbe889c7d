package entry

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gsd-install/generator/decide"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/resolver"
)

// An Adoption records the keys that we have set in someone else's agent file, and the lines that they replaced. It
// follows the agent, not the path, so it survives when the file is renamed or is missing for a while.
type Adoption struct {
	// Path is where the agent was last seen.
	Path  string `json:"path"`
	Agent string `json:"agent"`
	// Fingerprint identifies the agent after its name has changed. It is empty in entries from older manifest formats.
	Fingerprint string `json:"fingerprint,omitempty"`
	// By is what adopted the agent. It is empty in entries from older manifest formats.
	By Adopter `json:"by,omitempty"`
	// IsSynced confirms that a sync led to ByGSDCore. Earlier releases recorded that adopter for `set` too.
	IsSynced bool            `json:"synced,omitempty"`
	Keys     map[KeyName]Key `json:"keys"`
	// Displaced is what the next edit of the config may have to give back. A sync clears it.
	Displaced decide.Displaced `json:"displaced,omitzero"`
}

// An Adopter is what led to an adoption.
type Adopter string

// The adopters.
const (
	ByConfig  Adopter = "config"   // a value in the config
	ByInclude Adopter = "include"  // effort-sync --include
	ByGSDCore Adopter = "gsd-core" // a sync of gsd-core's install
)

// Fingerprint returns a short hash of an agent file that ignores line ends, the agent's name and the keys that we set.
func Fingerprint(h *host.Host, content string) string {
	ignoredKeys := []string{"name", EffortKey.nameOnHost(h), ModelKey.nameOnHost(h)}
	var kept []byte
	for line := range strings.Lines(content) {
		key := ""
		if end := strings.IndexAny(line, ":="); end >= 0 {
			key = strings.TrimSpace(line[:end])
		}
		if !slices.Contains(ignoredKeys, key) {
			kept = append(kept, line...)
		}
	}
	const digits = 16
	return Hash(kept)[:digits]
}

// IsApplied reports whether each key that belongs in the file has the value that we set.
func (a Adoption) IsApplied(h *host.Host, file host.File) bool {
	for name, key := range a.Keys {
		if name.isInFile(h) && !name.hasValue(file, key.Value) {
			return false
		}
	}
	return true
}

// HasKeysInFile reports whether the adoption changed any value in the agent's file itself.
func (a Adoption) HasKeysInFile(h *host.Host) bool {
	for name, key := range a.Keys {
		if name.isInFile(h) && key.Value != key.Original.Value {
			return true
		}
	}
	return false
}

// HasValueInFile reports whether the adoption keeps a value in the agent's file, and does not only remove keys.
func (a Adoption) HasValueInFile(h *host.Host) bool {
	for name, key := range a.Keys {
		if name.isInFile(h) && key.Value != "" {
			return true
		}
	}
	return false
}

// Original returns file with the author's values in place of ours. If someone has changed a value since we set it, the
// new value counts as the author's and is kept.
func (a Adoption) Original(file host.File) host.File {
	if key, isOurs := a.Keys[EffortKey]; isOurs && EffortKey.hasValue(file, key.Value) {
		file.Effort = key.Original.Value
		file.HasEffort = key.Original.Number > 0
	}
	if key, isOurs := a.Keys[ModelKey]; isOurs && string(file.Model) == key.Value {
		file.Model = resolver.Model(key.Original.Value)
	}
	return file
}

// Plan returns the edit that sets values in the file, and the entry to record for it. An empty value removes its key. A
// key that we set earlier and that is not in values gets its original line back.
func (a Adoption) Plan(h *host.Host, file File, values map[KeyName]string) (Edit, Adoption) {
	next := a
	next.Path = file.Path
	content := string(file.Content)
	if !a.alreadyHas(h, content, values) {
		var err error
		content, next.Keys, err = a.replaceKeys(h, content, values)
		if err != nil {
			return file.rewrite("", err), a
		}
	}
	next.Fingerprint = Fingerprint(h, content)
	return file.rewrite(content, nil), next
}

// replaceKeys returns content with the values in place of the entry's, and the keys to record. An effort that stays the
// same is left on the line where it is.
func (a Adoption) replaceKeys(
	h *host.Host, content string, values map[KeyName]string,
) (string, map[KeyName]Key, error) {
	effort, isOurs := a.Keys[EffortKey]
	level, isWanted := values[EffortKey]
	onlyEffort := Adoption{Keys: map[KeyName]Key{EffortKey: effort}}
	keepsEffort := isOurs && isWanted && a.Fingerprint != "" &&
		onlyEffort.alreadyHas(h, content, map[KeyName]string{EffortKey: level})
	if keepsEffort {
		a.Keys = maps.Clone(a.Keys)
		values = maps.Clone(values)
		delete(a.Keys, EffortKey)
		delete(values, EffortKey)
	}
	original, err := a.OriginalContent(h, content)
	if err != nil {
		return "", nil, err
	}
	content, keys, err := setKeys(h, original, values)
	if err == nil && keepsEffort {
		keys[EffortKey] = effort
	}
	return content, keys, err
}

// alreadyHas reports whether both the entry and the file have these values.
func (a Adoption) alreadyHas(h *host.Host, content string, values map[KeyName]string) bool {
	if !maps.EqualFunc(a.Keys, values, func(key Key, value string) bool { return key.Value == value }) {
		return false
	}
	file, err := h.Read(content)
	return err == nil && a.IsApplied(h, file)
}

// Revert returns the edit that restores the original line of each key.
func (a Adoption) Revert(h *host.Host, file File) Edit {
	return file.rewrite(a.OriginalContent(h, string(file.Content)))
}

// OriginalContent returns content with the original line of each key restored. A key that someone has changed since we
// set it is left as it is.
func (a Adoption) OriginalContent(h *host.Host, content string) (string, error) {
	file, err := h.Read(content)
	if err != nil {
		return content, err
	}
	// The keys are restored in reverse order, so that each recorded line number is right when it is used.
	for _, name := range slices.Backward(keyNames()) {
		key, isOurs := a.Keys[name]
		if !isOurs || !name.isInFile(h) || !name.hasValue(file, key.Value) {
			continue
		}
		content, err = keyEditor{h, name}.restore(content, key.Original, a.preferredPosition())
		if err != nil {
			return content, err
		}
	}
	return content, nil
}

// preferredPosition returns where to restore an original line. That is where the key is now, unless the entry was
// written by an older release, which may have moved the key.
func (a Adoption) preferredPosition() position {
	if a.Fingerprint == "" {
		return recordedPosition
	}
	return currentPosition
}

// check returns an error if we could not have written the entry.
func (a Adoption) check(h *host.Host) error {
	if !store.IsLocalPath(a.Path) || !h.Layout.Loads(a.Path) || a.Agent == "" {
		return errMisplaced(a.Path)
	}
	for name := range a.Keys {
		if !slices.Contains(keyNames(), name) {
			return fmt.Errorf("the entry %.200q has the unknown key %.40q", a.Path, name)
		}
	}
	return nil
}

// WithoutText returns a copy of the entry that is safe to share. It drops the original lines, whose comments could
// contain anything, and masks an original value that does not look like a level or a model.
func (a Adoption) WithoutText() Adoption {
	keys := map[KeyName]Key{}
	for name, key := range a.Keys {
		key.Original.Text = ""
		key.Original.Value = sieve.Word(key.Original.Value)
		keys[name] = key
	}
	a.Keys = keys
	a.Displaced = decide.Displaced{}
	return a
}
