package resolver

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"gsd-install/internal/glob"
)

// An Agent is what resolution needs to know of one. Only Name is required.
type Agent struct {
	Name     string
	FileName string // the name's file-name form
	// BareName is a plugin's agent's name without the plugin's.
	BareName string

	// What its template says, if anything. For an agent that we did not install, the template is its own file.
	Template string // the template's path
	Effort   Effort
	Tier     Tier
	Model    Model
	// Format is the host that the template was written for. The zero value is Claude Code.
	Format Runtime
}

// spellings gives the names that a config key can call the agent by, the most exact first.
func (a Agent) spellings() []string {
	names := []string{norm.NFC.String(a.Name)}
	for _, name := range []string{a.FileName, norm.NFC.String(a.BareName)} {
		if name != "" && name != names[0] {
			names = append(names, name)
		}
	}
	return names
}

// Matches says that the glob fits the agent's name, its file-name form or its bare name.
func (a Agent) Matches(pattern string) bool { return fitsAny(norm.NFC.String(pattern), a.spellings()) }

func fitsAny(pattern string, names []string) bool {
	for _, name := range names {
		if glob.MatchName(pattern, name) {
			return true
		}
	}
	return false
}

// agentKeyName is a per-agent key as it is compared: systems differ in how they compose an accented letter.
func agentKeyName(written string) string { return norm.NFC.String(strings.TrimSpace(written)) }

// byAgent holds values keyed by an agent's name or a glob.
type byAgent[T any] struct {
	values table[string, T]
	globs  glob.Index
}

func (b *byAgent[T]) set(key string, value Sourced[T]) { b.values.set(key, value) }

// indexGlobs comes after the last set, and before the first lookup.
func (b *byAgent[T]) indexGlobs() {
	var patterns []string
	for key := range b.values {
		if glob.HasWildcard(key) {
			patterns = append(patterns, key)
		}
	}
	b.globs = glob.NewIndex(patterns)
}

// lookup prefers an exact spelling, then the longest glob.
// Equal lengths go by the alphabet, so the order of a file's keys never matters.
func (b *byAgent[T]) lookup(agent Agent) Sourced[T] {
	if len(b.values) == 0 {
		return Sourced[T]{}
	}
	names := agent.spellings()
	for _, name := range names {
		if exact := b.values[name]; exact.IsSet() {
			return exact
		}
	}
	best := ""
	for _, pattern := range b.globs.Candidates(names...) {
		isBetter := len(pattern) > len(best) || len(pattern) == len(best) && pattern < best
		if isBetter && fitsAny(pattern, names) {
			best = pattern
		}
	}
	if best == "" {
		return Sourced[T]{}
	}
	return b.values[best]
}
