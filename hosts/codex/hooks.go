package codex

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/jsonedit"
	"gsd-install/internal/text"
)

// Codex trusts a hook by its place in the list and by a hash of it. So ours never moves another.

// A place is that of a hook within its group, and of the group within the list.
type place struct{ group, hook int }

func (p place) groupPath() []string {
	return append(strings.Split(hooksKey, "."), strconv.Itoa(p.group))
}
func (p place) hookPath() []string { return append(p.groupPath(), "hooks", strconv.Itoa(p.hook)) }

type groups []group

func groupsOf(document *jsonedit.Document) groups {
	items := document.Items(strings.Split(hooksKey, "."))
	found := make(groups, len(items))
	for i, item := range items {
		_ = json.Unmarshal(item, &found[i]) // what has another form is nobody's hook
	}
	return found
}

func readGroups(s host.Surroundings) groups {
	document, err := jsonedit.Parse(string(s.ReadFile(filepath.Join(s.GlobalDir, hooksFile))))
	if err != nil {
		return nil
	}
	return groupsOf(document)
}

func (g groups) all() iter.Seq2[place, hook] {
	return func(yield func(place, hook) bool) {
		for i, each := range g {
			for j, found := range each.Hooks {
				if !yield(place{i, j}, found) {
					return
				}
			}
		}
	}
}

func (g groups) ours() []place {
	var places []place
	for at, found := range g.all() {
		if found.isOurs() {
			places = append(places, at)
		}
	}
	return places
}

// isPlaceholder says that the group is one that Remove left, to keep the later ones in their places.
func (g group) isPlaceholder() bool {
	return g.Matcher != nil && *g.Matcher == spawnMatcher && g.Hooks != nil && len(g.Hooks) == 0
}

type hookList struct{}

func (hookList) HasOurs(document *jsonedit.Document) bool {
	found := groupsOf(document)
	return len(found.ours()) > 0
}

func (hookList) Put(document *jsonedit.Document, program string) error {
	found, wanted := groupsOf(document), ourHook(program)
	for _, at := range found.ours() {
		if now := found[at.group].Hooks[at.hook]; now.Command == wanted.Command && now.Windows == wanted.Windows {
			continue
		}
		err := errors.Join(
			document.Set(append(at.hookPath(), "command"), text.JSON(wanted.Command)),
			document.Set(append(at.hookPath(), "commandWindows"), text.JSON(wanted.Windows)),
		)
		if err != nil {
			return err
		}
	}
	if len(found.ours()) > 0 {
		return nil
	}
	if at := slices.IndexFunc(found, group.isPlaceholder); at >= 0 {
		return document.Set(place{group: at}.groupPath(), ourGroup(program))
	}
	return document.Exchange(strings.Split(hooksKey, "."), nil, []json.RawMessage{ourGroup(program)})
}

func (hookList) Remove(document *jsonedit.Document, s host.Surroundings) (warnings []string, err error) {
	found, trust := groupsOf(document), readTrust(s)
	for _, ours := range slices.Backward(found.ours()) {
		holdsPlaces := false
		for at, other := range found.all() {
			switch {
			case other.isOurs() || !trust.knows(at):
			case at.group > ours.group:
				holdsPlaces = true
			case at.group == ours.group && at.hook > ours.hook:
				warnings = append(warnings, fmt.Sprintf("your hook %.80q has moved up, and Codex skips it until you trust "+
					"it again; start codex, and trust it under /hooks", other.Command))
			}
		}
		switch {
		case len(groupsOf(document)[ours.group].Hooks) > 1:
			document.Unset(ours.hookPath())
		case holdsPlaces:
			err = errors.Join(err, document.Set(ours.groupPath(), text.JSON(group{new(spawnMatcher), []hook{}})))
			warnings = append(warnings, "an empty entry stays where our hook was, because Codex trusts your later hooks "+
				"by their places; if you remove it, trust them again under /hooks")
		default:
			document.Unset(ours.groupPath())
		}
	}
	return warnings, err
}

func (hookList) Conflicting(s host.Surroundings) []string {
	var config struct{ Hooks struct{ PreToolUse groups } }
	_ = decodeTOML(string(s.ReadFile(filepath.Join(s.GlobalDir, "config.toml"))), &config) // a broken one has none
	found := append(readGroups(s), config.Hooks.PreToolUse...)
	var rivals []string
	for at, other := range found.all() {
		if !other.isOurs() && !other.Async && other.Command != "" && found[at.group].seesSpawns() {
			rivals = append(rivals, fmt.Sprintf("%.200q", other.Command))
		}
	}
	return rivals
}

// seesSpawns reads the matcher as Codex does: a list of whole names if it is no more than that, else a pattern.
func (g group) seesSpawns() bool {
	if g.Matcher == nil || *g.Matcher == "" || *g.Matcher == "*" {
		return true
	}
	pattern := *g.Matcher
	if regexp.MustCompile(`^[\w|]+$`).MatchString(pattern) {
		pattern = "^(" + pattern + ")$"
	}
	matcher, err := regexp.Compile(pattern)
	return err == nil &&
		slices.ContainsFunc([]string{"spawn_agent", "collaborationspawn_agent", "Agent"}, matcher.MatchString)
}

// trust is the user's word on each hook of their hooks.json, by the end of its key.
type trust map[string]trustState

type trustState struct {
	Hash    string `toml:"trusted_hash"`
	Enabled *bool
}

func readTrust(s host.Surroundings) trust {
	var config struct{ Hooks struct{ State trust } }
	_ = decodeTOML(string(s.ReadFile(filepath.Join(s.GlobalDir, "config.toml"))), &config) // a broken one trusts nothing
	hooks, found := s.ReadFile(filepath.Join(s.GlobalDir, hooksFile)), trust{}
	for key, state := range config.Hooks.State {
		// Codex may spell the path otherwise than we do, as when a link leads to its folder.
		file, at, isOfTheEvent := strings.Cut(key, ":pre_tool_use:")
		if isOfTheEvent && bytes.Equal(s.ReadFile(file), hooks) {
			found[at] = state
		}
	}
	return found
}

func (t trust) at(p place) trustState { return t[fmt.Sprintf("%d:%d", p.group, p.hook)] }

func (t trust) knows(p place) bool { return t.at(p) != trustState{} }

// hashOf gives the hash by which Codex trusts a hook: that of its JSON, with sorted keys.
func hashOf(matcher *string, h hook) string {
	const usualTimeout = 600
	type normalHook struct {
		Async   bool   `json:"async"`
		Command string `json:"command"`
		Status  string `json:"statusMessage,omitempty"`
		Timeout int    `json:"timeout"`
		Type    string `json:"type"`
	}
	normal := normalHook{h.Async, h.Command, h.Status, max(*cmp.Or(h.Timeout, new(usualTimeout)), 1), h.Type}
	if runtime.GOOS == "windows" {
		normal.Command = cmp.Or(h.Windows, h.Command)
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(text.JSON(struct {
		Event   string       `json:"event_name"`
		Hooks   []normalHook `json:"hooks"`
		Matcher *string      `json:"matcher,omitempty"`
	}{"pre_tool_use", []normalHook{normal}, matcher})))
}

// awaitedTrust looks for the user's word on our hook as it now stands.
func awaitedTrust(s host.Surroundings, _ string) string {
	found, trust := readGroups(s), readTrust(s)
	for _, at := range found.ours() {
		state, ours := trust.at(at), found[at.group]
		if state.Hash == hashOf(ours.Matcher, ours.Hooks[at.hook]) && (state.Enabled == nil || *state.Enabled) {
			return ""
		}
	}
	return "the hook is skipped until you trust it; start codex, and trust it under /hooks"
}
