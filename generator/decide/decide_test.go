package decide

import (
	"cmp"
	"io"
	"io/fs"
	"path/filepath"
	"testing"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

// Pieces of the config's "effort" object.
const (
	defaultLow = `"default": "low"`
	defaultMax = `"default": "max"`
	ceilingLow = `"ceiling": "low"`
	ceilingMid = `"ceiling": "medium"`
)

// Models whose levels matter to a test.
const (
	opus45     = "claude-opus-4-5"            // Claude Code sends it low to high
	noEffort   = "claude-haiku-4-5"           // Claude Code sends it no effort
	upToXHigh  = "openai/gpt-5.5"             // takes low to xhigh on OpenCode
	highAndMax = "anthropic/claude-haiku-4-5" // takes only high and max on OpenCode
)

// modelFor returns the piece of config that gives the agent "a" a model on a host.
func modelFor(id, model string) string {
	return `"agent_models": {"` + id + `": {"a": "` + model + `"}}`
}

// A setup describes a machine. The zero value is Claude Code with no config, no settings and live off.
type setup struct {
	host      resolver.Runtime
	live      LiveState
	liveIsOld bool
	// home, project and personal are the members of the "effort" object in each config file.
	home, project, personal string
	// other has more top-level members for the home config.
	other string
	env   map[string]string
	// settings is the content of the host's settings file for the user.
	settings string
}

func (s setup) decider() Decider {
	h := hosts.ForRuntime(cmp.Or(s.host, "claude"))
	file := func(path, effort, other string) resolver.File {
		if effort == "" && other == "" {
			return resolver.File{}
		}
		if other != "" {
			other = ", " + other
		}
		return resolver.File{Path: path, Data: []byte(`{"effort": {` + effort + `}` + other + `}`)}
	}
	config := testkit.Must(resolver.Load(resolver.Inputs{
		Home:     file("home", s.home, s.other),
		Project:  file("project", s.project, ""),
		Personal: file("personal", s.personal, ""),
		Hosts:    hosts.IDs(),
	}))
	if len(config.Warnings) > 0 {
		panic(config.Warnings[0]) // a typo in a test's config
	}
	surroundings := host.Surroundings{
		Open:         func(string) (io.ReadSeekCloser, error) { return nil, fs.ErrNotExist },
		GlobalDir:    "global",
		Getenv:       func(name string) string { return s.env[name] },
		ReadDirNames: func(string) []string { return nil },
		ReadFile: func(path string) []byte {
			if path == filepath.Join("global", "settings.json") || path == filepath.Join("global", "config.toml") {
				return []byte(s.settings)
			}
			return nil
		},
	}
	return Decider{Host: h, Config: config, Settings: h.Settings(surroundings), Live: s.live, LiveIsOld: s.liveIsOld}
}

func env(name, value string) map[string]string { return map[string]string{name: value} }

// agent returns a global agent named "a" whose file has this effort. Unless we installed it, that is its author's.
func agent(ownership Ownership, inFile resolver.Effort) AgentFacts {
	file := host.File{Effort: string(inFile), HasEffort: inFile != ""}
	a := AgentFacts{Spec: resolver.Agent{Name: "a"}, NameOnHost: "a", Ownership: ownership, Path: "a.md", File: file}
	if ownership != Installed {
		a.Spec.Effort = inFile
		a.Original = file
	}
	return a
}

// on returns the agent with a model that its author chose.
func (a AgentFacts) on(model resolver.Model) AgentFacts {
	a.Original.Model = model
	return a.movedTo(model)
}

// movedTo returns the agent with a model that we have written into its file.
func (a AgentFacts) movedTo(model resolver.Model) AgentFacts {
	a.File.Model = model
	a.ModelInFile = model
	return a
}

// setTo returns the agent with an effort that we have written into its file.
func (a AgentFacts) setTo(level resolver.Effort) AgentFacts {
	a.File.Effort = string(level)
	a.File.HasEffort = level != ""
	return a
}

// with returns a changed copy of the agent.
func (a AgentFacts) with(change func(*AgentFacts)) AgentFacts {
	change(&a)
	return a
}

func (a AgentFacts) local() AgentFacts { return a.with(func(a *AgentFacts) { a.IsLocal = true }) }

func flagged(level resolver.Effort) resolver.Sourced[resolver.Effort] {
	return resolver.FromFlag(level, "--effort")
}

func check[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

func TestOwnershipDecidesWhoGetsTheBuiltInLevels(t *testing.T) {
	for name, c := range map[string]struct {
		ownership Ownership
		builtIn   bool
	}{
		"not editable": {NotEditable, false},
		"adoptable":    {Adoptable, false},
		"adopted":      {Adopted, false},
		"included":     {Included, true},
		"gsd-core":     {GSDCore, true},
		"installed":    {Installed, true},
	} {
		t.Run(name, func(t *testing.T) {
			check(t, "TakesBuiltInRules", c.ownership.TakesBuiltInRules(), c.builtIn)
		})
	}
}

func TestIsWantedReportsWhetherTheConfigAsksAnything(t *testing.T) {
	for name, c := range map[string]struct {
		decision Decision
		want     bool
	}{
		"nothing":                 {Decision{State: LeftAlone, Effort: Effort{Sent: "low"}}, false},
		"a level":                 {Decision{Effort: Effort{Wanted: host.Fit{Level: "low"}}}, true},
		"a model":                 {Decision{Model: Model{Wanted: "haiku"}}, true},
		"the removal of a change": {Decision{State: Stale}, true},
	} {
		t.Run(name, func(t *testing.T) { check(t, "IsWanted", c.decision.IsWanted(), c.want) })
	}
}
