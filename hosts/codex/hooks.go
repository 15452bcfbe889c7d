package codex

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/jsonedit"
	"gsd-install/internal/text"
)

// Codex remembers its trust in a hook by the hook's position in the list and a hash of its content. A hook that moves
// loses that trust, so the edits in this file avoid moving the user's hooks.

// A position is the index of a group in the list, and the index of a hook in that group.
type position struct{ group, hook int }

// groupPath returns the path of the group in hooks.json.
func (p position) groupPath() []string {
	return append(strings.Split(hooksKey, "."), strconv.Itoa(p.group))
}

// hookPath returns the path of the hook in hooks.json.
func (p position) hookPath() []string { return append(p.groupPath(), "hooks", strconv.Itoa(p.hook)) }

// groups is the PreToolUse list.
type groups []group

func groupsOf(document *jsonedit.Document) groups {
	items := document.Items(strings.Split(hooksKey, "."))
	found := make(groups, len(items))
	for i, item := range items {
		_ = json.Unmarshal(item, &found[i]) // an item of another shape has no hooks, but keeps its position
	}
	return found
}

// readGroups returns the groups in the user's hooks.json, or nil if the file cannot be parsed.
func readGroups(s host.Surroundings) groups {
	document, err := jsonedit.Parse(string(s.ReadFile(filepath.Join(s.GlobalDir, hooksFile))))
	if err != nil {
		return nil
	}
	return groupsOf(document)
}

// all yields every hook with its position.
func (g groups) all() iter.Seq2[position, hook] {
	return func(yield func(position, hook) bool) {
		for i, each := range g {
			for j, found := range each.Hooks {
				if !yield(position{i, j}, found) {
					return
				}
			}
		}
	}
}

// ours returns the positions of the hooks that gsd-install wrote.
func (g groups) ours() []position {
	var positions []position
	for at, found := range g.all() {
		if found.isOurs() {
			positions = append(positions, at)
		}
	}
	return positions
}

// isPlaceholder reports whether this is an empty group that Remove left behind so that the later groups keep their
// positions.
func (g group) isPlaceholder() bool {
	return g.Matcher != nil && *g.Matcher == spawnMatcher && g.Hooks != nil && len(g.Hooks) == 0
}

// hookList implements host.HookList for hooks.json.
type hookList struct{}

func (hookList) HasOurs(document *jsonedit.Document) bool {
	return len(groupsOf(document).ours()) > 0
}

// Put updates our hook where it is. If there is none, it fills a placeholder or else appends a group.
func (hookList) Put(document *jsonedit.Document, program string) error {
	found := groupsOf(document)
	wanted := ourHook(program)
	for _, at := range found.ours() {
		current := found[at.group].Hooks[at.hook]
		if current.Command == wanted.Command && current.Windows == wanted.Windows {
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
		return document.Set(position{group: at}.groupPath(), ourGroup(program))
	}
	return document.ReplaceItems(strings.Split(hooksKey, "."), nil, []json.RawMessage{ourGroup(program)})
}

// Remove removes our hooks. If the user has trusted or disabled a hook in a later group, it leaves a placeholder so
// that the hook does not move. A later hook in the same group as ours has to move, and gets a warning.
func (hookList) Remove(document *jsonedit.Document, s host.Surroundings) (warnings []string, err error) {
	found := groupsOf(document)
	trust := readTrust(s)
	for _, ours := range slices.Backward(found.ours()) {
		needsPlaceholder := false
		for at, other := range found.all() {
			if other.isOurs() || !trust.has(at) {
				continue
			}
			switch {
			case at.group > ours.group:
				needsPlaceholder = true
			case at.group == ours.group && at.hook > ours.hook:
				warnings = append(warnings, fmt.Sprintf("your hook %.80q has moved up, and Codex skips it until you trust "+
					"it again; start codex, and trust it under /hooks", other.Command))
			}
		}
		switch {
		case len(groupsOf(document)[ours.group].Hooks) > 1:
			document.Unset(ours.hookPath())
		case needsPlaceholder:
			err = errors.Join(err, document.Set(ours.groupPath(), text.JSON(group{new(spawnMatcher), []hook{}})))
			warnings = append(warnings, "an empty entry stays where our hook was, because Codex trusts your later hooks "+
				"by their places; if you remove it, trust them again under /hooks")
		default:
			document.Unset(ours.groupPath())
		}
	}
	return warnings, err
}

// Conflicting returns the quoted commands of the user's other hooks, in hooks.json or config.toml, that could rewrite a
// spawn.
func (hookList) Conflicting(s host.Surroundings) []string {
	var config struct{ Hooks struct{ PreToolUse groups } }
	_ = decodeTOML(string(s.ReadFile(filepath.Join(s.GlobalDir, "config.toml"))), &config) // a broken file has no hooks
	found := append(readGroups(s), config.Hooks.PreToolUse...)
	var commands []string
	for at, other := range found.all() {
		canRewrite := !other.Async && other.Command != ""
		if !other.isOurs() && canRewrite && found[at.group].matchesSpawns() {
			commands = append(commands, fmt.Sprintf("%.200q", other.Command))
		}
	}
	return commands
}

// matchesSpawns reports whether the group's hooks run for a spawn. Like Codex, it reads a matcher that has only names
// and | as a list of whole names, and any other as a regular expression.
func (g group) matchesSpawns() bool {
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
