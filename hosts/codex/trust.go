package codex

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

// trustStates has what the user has decided about each hook in their hooks.json. A key is "GROUP:HOOK", which is how
// the keys under hooks.state in config.toml end.
type trustStates map[string]trustState

// A trustState is one entry under hooks.state.
type trustState struct {
	Hash    string `toml:"trusted_hash"`
	Enabled *bool
}

// readTrust reads the states of the PreToolUse hooks in the user's hooks.json.
func readTrust(s host.Surroundings) trustStates {
	var config struct{ Hooks struct{ State trustStates } }
	_ = decodeTOML(string(s.ReadFile(filepath.Join(s.GlobalDir, "config.toml"))), &config) // a broken file trusts none
	hooks := s.ReadFile(filepath.Join(s.GlobalDir, hooksFile))
	found := trustStates{}
	for key, state := range config.Hooks.State {
		// Compare the files' contents and not their paths. Codex may spell the path differently, for example if its folder
		// is behind a symbolic link.
		file, at, isPreToolUse := strings.Cut(key, ":pre_tool_use:")
		if isPreToolUse && bytes.Equal(s.ReadFile(file), hooks) {
			found[at] = state
		}
	}
	return found
}

func (t trustStates) at(p position) trustState { return t[fmt.Sprintf("%d:%d", p.group, p.hook)] }

// has reports whether Codex has stored a state for the hook at this position.
func (t trustStates) has(p position) bool { return t.at(p) != trustState{} }

// hashOf returns the hash that Codex stores when the user trusts a hook. It is the SHA-256 of the hook's JSON, with
// sorted keys and the default timeout filled in.
func hashOf(matcher *string, h hook) string {
	const defaultTimeout = 600
	type canonicalHook struct {
		Async   bool   `json:"async"`
		Command string `json:"command"`
		Status  string `json:"statusMessage,omitempty"`
		Timeout int    `json:"timeout"`
		Type    string `json:"type"`
	}
	timeout := defaultTimeout
	if h.Timeout != nil {
		timeout = max(*h.Timeout, 1)
	}
	canonical := canonicalHook{Async: h.Async, Command: h.Command, Status: h.Status, Timeout: timeout, Type: h.Type}
	if runtime.GOOS == "windows" {
		canonical.Command = cmp.Or(h.Windows, h.Command)
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(text.JSON(struct {
		Event   string          `json:"event_name"`
		Hooks   []canonicalHook `json:"hooks"`
		Matcher *string         `json:"matcher,omitempty"`
	}{"pre_tool_use", []canonicalHook{canonical}, matcher})))
}

// awaitedTrust returns "" if the user has trusted our hook in its current form and has not disabled it. Otherwise it
// returns what the user must do.
func awaitedTrust(s host.Surroundings, _ string) string {
	found := readGroups(s)
	trust := readTrust(s)
	for _, at := range found.ours() {
		state := trust.at(at)
		ours := found[at.group]
		isEnabled := state.Enabled == nil || *state.Enabled
		if isEnabled && state.Hash == hashOf(ours.Matcher, ours.Hooks[at.hook]) {
			return ""
		}
	}
	return "the hook is skipped until you trust it; start codex, and trust it under /hooks"
}
