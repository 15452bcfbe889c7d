//go:build external && unix

package cli

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gsd-install/resolver"
)

// The real host is the judge here. A seeded generator builds a setup, the host runs in it as it stands, and all that
// we say of each agent must agree with the wire.

// A drawnSetup is one host's folders, settings and variables, and a policy.
type drawnSetup struct {
	*scratch
	host string
	// choices has the option taken for each label, which makes each choice independent of the others. One that is left
	// out takes its first option, the plain one, so a setup shrinks by deleting choices.
	choices map[string]string
	random  *rand.Rand
	story   []string

	// start is the folder that the host starts in, and projects has it and those around it.
	start          string
	projects       []string
	agents, skills []string
	isLive         bool
	// answers counts the agents that were compared, and unknowns those of them that list did not know about.
	answers, unknowns int
	// inline is the config that a variable holds.
	inline string
}

func (d *drawnSetup) pick(label string, options ...string) string {
	if _, isChosen := d.choices[label]; !isChosen && d.random != nil {
		d.choices[label] = options[d.random.IntN(len(options))]
	}
	chosen, isChosen := d.choices[label]
	if !isChosen || chosen == options[0] {
		return options[0]
	}
	d.story = append(d.story, label+": "+chosen)
	return chosen
}

// rarely returns one of the options once in n times, and else "".
func (d *drawnSetup) rarely(times int, label string, options ...string) string {
	return d.pick(label, append(make([]string, (times-1)*len(options)), options...)...)
}

func (d *drawnSetup) setenv(pair string) {
	if pair != "" {
		d.env = append(d.env, strings.ReplaceAll(pair, "$ROOT", d.root))
	}
}

func (d *drawnSetup) build() {
	d.remove("work/.git")
	d.start = "work/app"
	d.write("work/app/sub/.keep", "")
	d.projects = []string{"work", "work/app", "work/app/sub"}
	switch d.pick("git", "repository", "repository", "none", "worktree") {
	case "repository":
		d.commit("work/app")
	case "worktree":
		d.commit("work/app")
		d.git("work/app", "worktree", "add", "--quiet", "../tree")
		d.start = "work/tree"
		d.projects = []string{"work/app", "work/tree", "work/tree/sub", "work/app/sub"}
	}
	d.start += d.pick("start", "", "/sub")
	d.agents = []string{"a", "b"}
	vocabularies()[d.host](d)
	d.applyPolicy()
}

func (d *drawnSetup) applyPolicy() {
	config := func(label string) string {
		return `{"effort": {` + joinKeys(
			d.rarely(
				2,
				label,
				`"agent_overrides": {"a": "low"}`,
				`"agent_overrides": {"*": "xhigh"}`,
				`"agent_overrides": {"b": "inherit", "*xplore*": "high"}`,
			),
			d.rarely(5, label+" default", `"default": "max"`, `"default": "minimal"`),
			d.rarely(3, label+" models", d.modelKeys()...),
			d.rarely(2, label+" skills", `"skill_overrides": {"s": "low"}`, `"skill_overrides": {"*": "xhigh"}`),
			d.rarely(5, label+" ceiling", `"ceiling": "high"`, `"ceiling": "low"`),
		) + `}}`
	}
	d.write(homeConfig, config("home policy"))
	if d.rarely(3, "project policy", "yes") != "" {
		d.write(d.projects[1]+"/.planning/config.json", config("project's"))
	}
	d.template("b", d.pick("template", "", "effort: low\n", "model: sonnet\n"))
	if line := d.rarely(2, "command", "install --global", "install --local", "effort-sync --include *"); line != "" {
		args := strings.Fields(line)
		if args[0] == "install" {
			args = append(args, "--templates", d.path("work/t"))
		}
		d.here(args...)
	}
	if d.host == "claude" || d.host == "codex" {
		d.makeChoices()
	}
	if d.isLive = d.host != "gemini" && d.host != "kilo" && d.rarely(2, "live", "on") != ""; d.isLive {
		d.here("live", "on")
	}
	if d.isLive && d.host == "codex" {
		d.trustHooks()
	}
}

// makeChoices edits the config with commands, and may take the edits back.
func (d *drawnSetup) makeChoices() {
	choices := []string{
		"config set effort.ceiling high", "config set effort.ceiling medium; config unset effort.ceiling",
		"set a medium", "set a medium --personal", "set b low --local", "set * high; unset *",
		"set * --model " + modelsByHost()[d.host][1],
	}
	for line := range strings.SplitSeq(d.rarely(2, "choices", choices...), "; ") {
		if line != "" {
			d.here(strings.Fields(line)...)
		}
	}
}

func joinKeys(keys ...string) string {
	return strings.Join(slices.DeleteFunc(keys, func(key string) bool { return key == "" }), ", ")
}

func (d *drawnSetup) here(args ...string) gjson.Result {
	return gjson.Parse(d.call(append(args, "--json", "--host", d.host, "--cwd", d.path(d.start))...).stdout)
}

// disagreements runs the host, and names each thing that we say and the wire does not.
func (d *drawnSetup) disagreements() (found []string) {
	listed := d.here("list").Get("agents").Array()
	known := slices.DeleteFunc(slices.Clone(d.agents), func(name string) bool {
		return !slices.ContainsFunc(listed, func(row gjson.Result) bool { return row.Get("name").Str == name })
	})
	verified := d.here(
		append(
			[]string{"verify", "--timeout", "3m", "--bin", d.host + "=" + realHost(d.t, resolver.Runtime(d.host))},
			known...)...)
	problems := d.here("status").Get("problems").Array()
	cwd := strings.TrimPrefix(d.start, "work/")
	p := d.perform(
		&play{host: d.host, chain: d.agents, isFan: true, mayBeMute: true, cwd: cwd, inline: d.inline, args: d.hostArgs()},
	)
	for i, name := range d.agents {
		if slices.ContainsFunc(problems, func(p gjson.Result) bool { return saysItCannotForetell(p, name) }) {
			continue
		}
		var row gjson.Result
		for _, candidate := range listed {
			if candidate.Get("name").Str == name && candidate.Get("state").Str != "hidden" && foretold(candidate) != "" {
				row = candidate
			}
		}
		wire := p.at(i + 1)
		d.answers++
		if row.Get("follows").Str == "unknown" {
			d.unknowns++
		}
		for _, fault := range d.compare(name, row, verified, wire, p.at(0)) {
			found = append(
				found,
				fmt.Sprintf("%s sent %q to %q, beside the session's %q; %s", name, wire.effort, wire.model, p.at(0).effort, fault),
			)
		}
	}
	return append(found, d.skillDisagreements()...)
}

// hostArgs returns the arguments that Claude Code needs on a cloud, where it has no auto mode.
func (d *drawnSetup) hostArgs() []string {
	if !slices.ContainsFunc(d.env, func(pair string) bool { return strings.HasPrefix(pair, "CLAUDE_CODE_USE_") }) {
		return nil
	}
	return []string{"--permission-mode", "default", "--allowedTools", "Agent"}
}

// skillDisagreements types each of the setup's skills.
func (d *drawnSetup) skillDisagreements() (found []string) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(d.skills))) {
		row := d.here("list", "--skills").Get(`skills.#(name=="` + name + `")`)
		model := d.scriptedModel(callsOnce("", ""))
		d.converse(model, d.start, append([]string{"--effort", "medium"}, d.hostArgs()...), "The first turn.", "/"+name)
		wire := model.first("The prompt of " + strings.TrimPrefix(name, "kit:") + ".")
		session := model.first("The first turn.")
		if fault := compareRow(row, wire, session); fault != "" {
			found = append(found,
				fmt.Sprintf("/%s sent %q to %q, beside the session's %q; %s", name, wire.effort, wire.model, session.effort, fault))
		}
	}
	return found
}

func (d *drawnSetup) modelKeys() (keys []string) {
	for _, agent := range []string{"a", "*"} {
		for _, model := range modelsByHost()[d.host] {
			keys = append(keys, fmt.Sprintf(`"agent_models": {%q: {%q: %q}}`, d.host, agent, model))
		}
	}
	return keys
}

func saysItCannotForetell(problem gjson.Result, name string) bool {
	return strings.Contains(problem.Get("message").Str, "cannot be predicted") &&
		problem.Get(`agents.#(=="`+name+`")`).Exists()
}

func foretold(row gjson.Result) string { return row.Get("effort").Str + row.Get("follows").Str }

func compareRow(row gjson.Result, wire, session served) string {
	if foretold(row) == "unknown" && wire.body == "" {
		return "" // the model may not exist
	}
	want, isKnown := map[string]string{
		"": "never spawned", "session": session.effort, "nothing": "", "unknown": wire.effort,
	}[foretold(row)]
	if !isKnown {
		want = foretold(row)
	}
	if most := resolver.Effort(row.Get("at_most").Str); most != "" && resolver.Effort(want).Rank() > most.Rank() {
		want = string(most)
	}
	if foretold(row) == "session" && session.effort == "" && wire.model != session.model {
		want = cmp.Or(want, "model_default") // the session has no level to hand down
	}
	model := strings.Split(path.Base(row.Get("model").Str), "[")[0]
	if want != wire.effort && (want != "model_default" || wire.body == "") ||
		model != "." && !strings.Contains(strings.ToLower(wire.model), strings.ToLower(model)) {
		return "list says " + row.Get("@ugly").Raw
	}
	return ""
}

func (d *drawnSetup) compare(name string, row, verified gjson.Result, wire, session served) (faults []string) {
	if fault := compareRow(row, wire, session); fault != "" {
		return []string{fault}
	}
	for _, result := range verified.Get(`results.#(agent=="` + name + `")#`).Array() {
		got, isOK := result.Get("got").Str, result.Get("ok").Bool()
		// Its session has another level than the play's.
		mayFollow := foretold(row) == "session" || foretold(row) == "unknown" && got == "" == (wire.effort == "")
		isOff := got != wire.effort && wire.body != "" && !mayFollow || isOK && wire.body == ""
		if !result.Get("awaits_trust").Bool() && (isOff || result.Get("list_was_wrong").Bool()) {
			faults = append(faults, "verify says "+result.Get("@ugly").Raw)
		}
	}
	if wire.body == "" {
		return faults
	}
	for _, landing := range d.here("explain", name).Get("agents.0.hosts").Array() {
		if effort := landing.Get("effort").Str; effort != "" && effort != wire.effort {
			faults = append(faults, "explain says "+landing.Get("@ugly").Raw)
		}
	}
	return append(faults, d.compareRecords(name, row, wire)...)
}

// compareRecords is for usage, which reads the host's log and asks the hook's question again.
func (d *drawnSetup) compareRecords(name string, row gjson.Result, wire served) []string {
	if d.host == "gemini" {
		return nil
	}
	logged := d.here("usage", name).Get(`rows.#(agent=="` + name + `")`)
	isUnlogged := logged.Exists() && logged.Get("effort").Str == "" && d.mayBeUnlogged(row, wire)
	if logged.Get("effort").Str != wire.effort && !isUnlogged && row.Get("state").Str != "overridden" ||
		row.Get("state").Str == "in_step" && logged.Get("off_policy").Bool() {
		return []string{"usage says " + logged.Get("@ugly").Raw}
	}
	return nil
}

// mayBeUnlogged is for OpenCode and Kilo, which log a variant, but no level that the model or an option has given.
func (d *drawnSetup) mayBeUnlogged(row gjson.Result, wire served) bool {
	option := fmt.Sprintf(`"reasoningEffort": %q`, wire.effort)
	hasOption := slices.ContainsFunc(d.story, func(told string) bool { return strings.HasSuffix(told, option) })
	return (d.host == "opencode" || d.host == "kilo") && (row.Get("effort").Str == "" || hasOption)
}

// try builds a setup in a scratch of its own. With no random source, a choice that is not given is the plain one.
func try(t *testing.T, host string, choices map[string]string, random *rand.Rand) (story, faults []string) {
	t.Run("setup", func(t *testing.T) {
		d := &drawnSetup{scratch: realHosts(t), host: host, choices: choices, random: random}
		d.build()
		story, faults = d.story, d.disagreements()
		t.Logf("tally: %s %d answers %d unknown", host, d.answers, d.unknowns)
	})
	return story, faults
}

// shrink makes each choice the plain one, where the setup then still fails.
func shrink(t *testing.T, host string, choices map[string]string, story, faults []string) string {
	for _, told := range slices.Clone(story) {
		label, _, _ := strings.Cut(told, ": ")
		simpler := maps.Clone(choices)
		delete(simpler, label)
		if os.Getenv("GSD_TEST_NO_SHRINK") != "" || !slices.Contains(story, told) {
			continue
		}
		if shorter, still := try(t, host, simpler, nil); len(still) > 0 {
			choices, story, faults = simpler, shorter, still
		}
	}
	return strings.Join(strings.Fields(strings.Join(story, "; ")), " ") + "\n" + strings.Join(faults, "\n")
}

func TestWireWhatWeReportIsWhatTheHostDoes(t *testing.T) {
	t.Parallel()
	first, _ := strconv.Atoi(os.Getenv("GSD_TEST_FIRST_SEED"))
	counts := map[string]int{"claude": 8, "codex": 8, "copilot": 1, "opencode": 1, "gemini": 1, "kilo": 1}
	for host, count := range counts {
		if asked, err := strconv.Atoi(os.Getenv("GSD_TEST_SETUPS")); err == nil {
			count = asked
		}
		for seed := first; seed < first+count; seed++ {
			t.Run(fmt.Sprint(host, "/", seed), func(t *testing.T) {
				t.Parallel()
				choices := map[string]string{}
				if story, faults := try(t, host, choices, rand.New(rand.NewPCG(uint64(seed), 443))); len(faults) > 0 {
					t.Errorf("seed %d:\n%s", seed, shrink(t, host, choices, story, faults))
				}
			})
		}
	}
}

// The generator draws each of these less than once in a hundred times.
func TestWireRareSetupsAreReportedAsTheHostRunsThem(t *testing.T) {
	t.Parallel()
	for name, choices := range map[string]map[string]string{
		"claude/a variable's alias leaves the session's model": {
			"variable": "CLAUDE_CODE_SUBAGENT_MODEL=sonnet", "state env": "ANTHROPIC_MODEL=claude-sonnet-4-6",
		},
		"claude/a forced alias": {
			"variable": "CLAUDE_CODE_SUBAGENT_MODEL=sonnet", "state env": "ANTHROPIC_MODEL=claude-sonnet-4-6",
			"home/.claude/settings.json env": "CLAUDE_CODE_SUBAGENT_MODEL_FORCE=1",
		},
		"claude/an agent's alias stays on the session's model": {
			"a in home/.claude model": "model: sonnet\n", "state env": "ANTHROPIC_MODEL=claude-sonnet-4-6",
		},
		"claude/a forked skill on a variable's alias": {
			"variable": "CLAUDE_CODE_SUBAGENT_MODEL=sonnet", "state env": "ANTHROPIC_MODEL=claude-sonnet-4-6",
			"skill in home/.claude": "commands/s.md", "skill's fork in home/.claude": "context: fork\n",
			"home policy skills": `"skill_overrides": {"s": "low"}`,
		},
		"copilot/the user's own switch does not stop live": {
			"settings": `"disableAllHooks": true`, "home policy default": `"default": "max"`, "live": "on",
		},
		"gemini/a namesake runs in place of a rejected file": {
			"a in home/.gemini keys": "color: red\n", "a in home/.gemini/extensions/kit": "a",
			"command": "effort-sync --include *",
		},
		"kilo/a worktree gets its main checkout's subfolder": {
			"git": "worktree", "start": "/sub", "b in work/app/sub/.kilo": "b",
		},
		"codex/an author's ultra is kept": {
			"a in home/.codex effort": "ultra", "command": "effort-sync --include *",
		},
		"codex/an install that is out of sight from a subfolder": {
			"git": "none", "start": "/sub", "b in work/app/sub/.codex": "b", "project policy": "yes",
			"command": "install --local",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story, faults := try(t, path.Dir(name), choices, nil)
			if len(story) != len(choices) || len(faults) > 0 {
				t.Errorf("built %q of %q:\n%s", story, choices, strings.Join(faults, "\n"))
			}
		})
	}
}
