package decide

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

func TestAModelWhoseLowestLevelIsAboveTheCeiling(t *testing.T) {
	for name, c := range map[string]struct {
		config  string
		model   resolver.Model
		written resolver.Effort
	}{
		"gets no level":                       {defaultLow + "," + ceilingMid, highAndMax, ""},
		"gets its lowest with no ceiling":     {defaultLow, highAndMax, "high"},
		"gets its lowest at the ceiling":      {defaultLow + `, "ceiling": "high"`, highAndMax, "high"},
		"gets low even if minimal is the top": {`"ceiling": "minimal"`, upToXHigh, "low"},
	} {
		t.Run(name, func(t *testing.T) {
			decider := setup{host: "opencode", home: c.config}.decider()
			wanted := decider.Decide(agent(Installed, "").on(c.model), File{}).Effort.Wanted
			check(t, "the written level", wanted.Written, c.written)
			check(t, "having a loss", wanted.Loss != "", c.written == "")
		})
	}
}

func TestIsAboveCeilingIsAboutTheLevelThatIsSent(t *testing.T) {
	for name, c := range map[string]struct {
		setup  setup
		inFile resolver.Effort
		want   bool
	}{
		"above it":         {setup{home: ceilingMid}, "high", true},
		"at it":            {setup{home: ceilingMid}, "medium", false},
		"no ceiling":       {setup{}, "max", false},
		"lowered by live":  {setup{home: ceilingMid, live: LiveLoads}, "high", false},
		"forced above it":  {setup{home: ceilingMid, live: LiveLoads, env: env(effortVariable, "max")}, "low", true},
		"an unknown level": {setup{home: ceilingMid}, "", false},
	} {
		t.Run(name, func(t *testing.T) {
			d := c.setup.decider().Decide(agent(Adoptable, c.inFile), Spawn{})
			check(t, "IsAboveCeiling", d.Effort.IsAboveCeiling, c.want)
		})
	}
}

func pick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// randomEffort returns a level, inherit or, a third of the time, none.
func randomEffort(r *rand.Rand) resolver.Effort {
	return pick(r, append(resolver.Efforts(), "", "", "")...)
}

func randomModel(r *rand.Rand, id resolver.Runtime) resolver.Model {
	switch id {
	case "codex":
		return pick[resolver.Model](r, "", "gpt-5", "gpt-5.5", "gpt-6-sol")
	case "opencode", "kilo":
		return pick[resolver.Model](r, "", upToXHigh, highAndMax, "openai/gpt-5", "other/unknown")
	case "gemini":
		return pick[resolver.Model](r, "", "gemini-3-pro-preview", "gemini-2.5-pro")
	}
	return pick[resolver.Model](r, "", opus45, noEffort, "claude-opus-4-6", "claude-opus-4-7")
}

// randomSetup returns a setup with no ceiling.
func randomSetup(r *rand.Rand) setup {
	s := setup{host: pick(r, hosts.IDs()...), other: pick(r, "", routing)}
	if hosts.ForRuntime(s.host).Live != nil {
		s.live = pick(r, LiveOff, LiveBlocked, LiveLoads, LiveLoads)
	}
	keys := []string{`"agent_tiers": {"a": "standard"}`}
	for _, format := range []string{`"default": %q`, `"agent_overrides": {"a": %q}`, `"skill_overrides": {"a": %q}`} {
		if level := randomEffort(r); level != "" && r.IntN(3) > 0 {
			keys = append(keys, fmt.Sprintf(format, level))
		}
	}
	if model := randomModel(r, s.host); model != "" && r.IntN(3) == 0 {
		keys = append(keys, modelFor(string(s.host), string(model)))
	}
	s.home = strings.Join(keys, ",")
	return s
}

func randomAgent(r *rand.Rand, id resolver.Runtime) AgentFacts {
	ownership := pick(r, NotEditable, Adoptable, Adopted, Included, GSDCore, Installed)
	own := pick(r, append(resolver.Levels(), "", "")...)
	a := agent(ownership, own).on(randomModel(r, id))
	a.IsLocal = pick(r, true, false)
	return a
}

// randomOccasions returns one of each kind of occasion that the host has. override is the flag of a Run and a Query.
func randomOccasions(r *rand.Rand, id resolver.Runtime, override resolver.Sourced[resolver.Effort]) []Occasion {
	attempt := pick(r, nil, new(0), new(1), new(3))
	spawn := Spawn{
		Attempt:       attempt,
		SessionEffort: pick(r, resolver.Levels()...),
		Offered:       pick(r, nil, nil, resolver.Span("low", "high"), resolver.Span("high", "max")),
	}
	occasions := []Occasion{
		NewFile{},
		File{},
		spawn,
		PastRequest{Model: randomModel(r, id)},
		Run{Override: override, Attempt: attempt, Retries: r.IntN(3)},
		Query{Override: override, Attempt: attempt},
	}
	if id == "claude" { // the only host whose skills have an effort
		occasions = append(occasions, SkillUse{Turn: spawn}, SkillUse{Turn: spawn, Fork: new(randomAgent(r, id))})
	}
	return occasions
}

func TestOnEveryOccasionTheCeilingLowersWhatIsAboveItAndNothingElse(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	lowered := map[string]int{}
	unchanged := map[string]int{}
	for range 600 {
		s := randomSetup(r)
		a := randomAgent(r, s.host)
		isCommitted := a.IsLocal && a.Ownership == Installed // only the project's own ceiling shapes such a file
		if isCommitted {
			s.project = cmp.Or(s.project, `"agent_tiers": {}`)
			s.other = ""
		}
		free := s.decider()
		ceiling := pick(r, resolver.Levels()...)
		s.home += fmt.Sprintf(`, "ceiling": %q`, ceiling)
		if isCommitted {
			s.project += fmt.Sprintf(`, "ceiling": %q`, ceiling)
		}
		limited := s.decider()
		var override resolver.Sourced[resolver.Effort]
		if r.IntN(5) == 0 {
			override = flagged(pick(r, resolver.Levels()...))
		}
		for _, occasion := range randomOccasions(r, s.host, override) {
			kind := fmt.Sprintf("%T", occasion)
			before := free.Decide(a, occasion).Effort
			after := limited.Decide(a, occasion).Effort
			isWithin := isWithinCeiling(before, ceiling)
			if fault := faultUnderCeiling(limited, a, before, after, override); fault != "" {
				t.Fatalf("%s on %s %+v\nsetup %+v\nagent %+v\nwithout the ceiling %+v\nwith it %+v",
					fault, kind, occasion, s, a, before, after)
			}
			if isWithin {
				unchanged[kind]++
			} else if before.Wanted.Requested.Rank() > after.Wanted.Requested.Rank() {
				lowered[kind]++
			}
		}
	}
	const kinds = 7
	if len(lowered) != kinds || len(unchanged) != kinds {
		t.Errorf("not every occasion was tried on both sides of the ceiling: %v and %v", lowered, unchanged)
	}
}

// passesCeiling reports whether the effort asks for, writes or answers a level above the ceiling. A host may still get
// low under a ceiling of minimal, because few models take less.
func passesCeiling(effort Effort, ceiling resolver.Effort) bool {
	highest := max(ceiling.Rank(), resolver.Low.Rank())
	return effort.Wanted.Requested.Rank() > ceiling.Rank() ||
		effort.Wanted.Written.Rank() > highest ||
		effort.Live.Rank() > highest
}

// isIgnoredOwnLevel reports whether the wanted level is only an author's line that the host does not send. Such an
// agent runs at another level, which live may have to lower.
func isIgnoredOwnLevel(effort Effort) bool {
	isOwn := effort.Source.Kind == resolver.OwnEffort && !effort.ByLive
	return isOwn && effort.Follows != "" && effort.Sent == ""
}

// keepsUnwritableOriginal reports whether the effort is an author's line that stays in its file only because the host
// can be given no level under the ceiling in its place.
func keepsUnwritableOriginal(decider Decider, a AgentFacts, effort Effort) bool {
	a.Ownership = Adoptable
	instead := decider.Decide(a, File{}).Effort.Wanted
	return effort.KeepsOriginal && instead.Written == "" && instead.Loss != ""
}

func isWithinCeiling(effort Effort, ceiling resolver.Effort) bool {
	wanted := effort.Wanted
	return wanted.Level.Rank() >= 0 && max(wanted.Requested.Rank(), wanted.Level.Rank()) <= ceiling.Rank()
}

// faultUnderCeiling compares a decision without and with a ceiling, and returns what is wrong, if anything.
func faultUnderCeiling(
	limited Decider, a AgentFacts, before, after Effort, override resolver.Sourced[resolver.Effort],
) string {
	ceiling := limited.Config.Ceiling().Value
	isFlag := before.Source.Kind == resolver.Flag
	switch {
	case isFlag && after.Wanted.Requested != override.Value:
		return "the flag's level has changed"
	case !isFlag && passesCeiling(after, ceiling) && !keepsUnwritableOriginal(limited, a, after):
		return "a level passes the ceiling"
	case after.ByLive != before.ByLive && after.Wanted.Level == before.Wanted.Level:
		return "" // the same level, fitted to the spawn's model in one case and to the file's in the other
	case isWithinCeiling(before, ceiling) && after.Wanted != before.Wanted && !isIgnoredOwnLevel(before):
		return "a level within the ceiling has changed"
	}
	return ""
}
