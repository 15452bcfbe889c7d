package host

import (
	"strings"
	"testing"

	"gsd-install/resolver"
)

func TestASetupTakesTheStrongestModelThatTheHostAccepts(t *testing.T) {
	h := toy(func(h *Host) {
		h.AcceptsModel = func(model resolver.Model) bool { return strings.HasPrefix(string(model), "ok-") }
		h.DropsModel = func(agent resolver.Agent) bool { return agent.Model == "dropped" }
	})
	const (
		pin       = `"model_overrides": {"a": "ok-pin"}`
		badPin    = `"model_overrides": {"a": "bad"}`
		tierPin   = `"model_profile_overrides": {"toy": {"sonnet": "ok-tier"}}`
		chosen    = `"effort": {"agent_models": {"toy": {"a": "ok-chosen"}}}`
		badChosen = `"effort": {"agent_models": {"toy": {"a": "bad"}}}`
	)
	notes := []string{`the model "bad" is not written, because Toy cannot take it`}
	own := resolver.Agent{Format: "toy", Model: "own"}
	for name, c := range map[string]struct {
		keys  string
		agent resolver.Agent
		want  Setup
	}{
		"no model":                 {},
		"the template's own":       {agent: own, want: Setup{Model: "own", Own: "own"}},
		"another host's template":  {agent: resolver.Agent{Format: "other", Model: "own"}},
		"a model that is dropped":  {agent: resolver.Agent{Format: "toy", Model: "dropped"}},
		"a pin beats the template": {keys: pin, agent: own, want: Setup{Model: "ok-pin", Pin: "ok-pin", Own: "own"}},
		"the first pin wins":       {keys: pin + "," + tierPin, want: Setup{Model: "ok-pin", Pin: "ok-pin"}},
		"an unaccepted pin":        {keys: badPin, want: Setup{Notes: notes}},
		"the next pin takes over": {
			keys: badPin + "," + tierPin, want: Setup{Model: "ok-tier", Pin: "ok-tier", Notes: notes},
		},
		"a choice beats a pin": {
			keys: chosen + "," + pin, want: Setup{Model: "ok-chosen", Chosen: "ok-chosen", Pin: "ok-pin"},
		},
		"an unaccepted choice": {keys: badChosen + "," + pin, want: Setup{Model: "ok-pin", Pin: "ok-pin"}},
	} {
		c.agent.Name = "a"
		c.agent.Tier = resolver.Standard
		equal(t, name, NewSetup(h, configOf(t, "{"+c.keys+"}"), c.agent), c.want)
	}
}

func TestFastModeNeedsTheConfigTheHostAndTheModel(t *testing.T) {
	const wanted = `{"fast_mode": {"enabled": true}}`
	capable := toy(func(h *Host) {
		h.FastMode = &FastMode{Key: "speed", WorksWith: func(model resolver.Model) bool { return model == "quick" }}
	})
	for name, c := range map[string]struct {
		host        *Host
		config      string
		model       resolver.Model
		works, fast bool
		note        string
	}{
		"wanted and possible":  {host: capable, config: wanted, model: "quick", works: true, fast: true},
		"possible, not wanted": {host: capable, model: "quick", works: true},
		"neither":              {host: toy(), model: "quick"},
		"the model lacks it": {
			host: capable, config: wanted, model: "slow",
			note: "fast mode is not applied, because Toy has it only for some providers' models, named in the config",
		},
		"the host lacks it": {
			host: toy(), config: wanted, model: "quick", note: "fast mode is not applied, because Toy has none per agent",
		},
	} {
		setup := NewSetup(c.host, configOf(t, c.config), resolver.Agent{Name: "a", Format: "toy", Model: c.model})
		equal(t, name, []any{setup.FastWorks, setup.Fast, strings.Join(setup.Notes, "|")}, []any{c.works, c.fast, c.note})
	}
	key, found := capable.FastModeKey()
	equal(t, "the key", []any{key, found}, []any{"speed", true})
	key, found = toy().FastModeKey()
	equal(t, "no key", []any{key, found}, []any{"", false})
}
