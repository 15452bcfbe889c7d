package resolver_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gsd-install/resolver"
)

// A draft describes a pair of config files. It maps "file/dotted.path" to a value.
type draft map[string]any

func (d draft) config(t *rapid.T) *resolver.Config {
	files := map[string]any{"home": map[string]any{}, "project": map[string]any{}}
	for path, value := range d {
		segments := strings.Split(path, "/")
		parent := files
		for _, segment := range segments[:len(segments)-1] {
			if parent[segment] == nil {
				parent[segment] = map[string]any{}
			}
			parent, _ = parent[segment].(map[string]any)
		}
		parent[segments[len(segments)-1]] = value
	}
	home, _ := json.Marshal(files["home"])
	project, _ := json.Marshal(files["project"])
	return load(t, string(home), string(project))
}

// layers returns the config keys that can set gsd-planner's effort, strongest first.
func layers() []string {
	return []string{
		"project/effort/agent_overrides/gsd-planner",
		"project/effort/agent_overrides/gsd-pl*",
		"project/effort/agent_overrides/*",
		"home/effort/agent_overrides/gsd-planner",
		"home/effort/agent_overrides/gsd-*",
		"project/effort/routing_tier_defaults/heavy",
		"home/effort/routing_tier_defaults/heavy",
		"project/effort/default",
		"home/effort/default",
	}
}

func drawLayers(t *rapid.T) draft {
	d := draft{}
	for _, layer := range rapid.SliceOfN(rapid.SampledFrom(layers()), 0, 4).Draw(t, "layers") {
		d[layer] = rapid.SampledFrom(resolver.Efforts()).Draw(t, layer)
	}
	return d
}

func TestAHigherLayerAlwaysBeatsALowerOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, optional := drawLayers(t), rapid.SampledFrom(append(resolver.Efforts(), "", "", "", "", "", "", ""))
		call := resolver.Invocation{Agent: named("gsd-planner"), Runtime: resolver.Claude}
		call.Agent.Effort = optional.Draw(t, "template")
		order := []any{}
		if override := optional.Draw(t, "override"); override != "" {
			call.Effort.Value, call.Effort.Source.Key = override, "--effort"
			order = append(order, override)
		}
		for _, layer := range layers() {
			order = append(order, d[layer])
		}
		order = slices.DeleteFunc(
			append(order, call.Agent.Effort, resolver.XHigh),
			func(v any) bool { return v == nil || v == resolver.Effort("") },
		)
		if got := d.config(t).Execution(call).Effort.Value; got != order[0] {
			t.Fatalf("got %s, want %s", got, order[0])
		}
	})
}

func TestAnInvalidValueEqualsAnAbsentOne(t *testing.T) {
	places := append(layers(), "project/effort/agent_tiers/gsd-planner", "home/effort/host_levels/codex",
		"project/fast_mode/enabled", "project/fast_mode/agent_overrides/gsd-planner", "project/models/planning",
		"project/dynamic_routing/max_escalations")
	rapid.Check(t, func(t *rapid.T) {
		clean := drawLayers(t)
		clean["home/fast_mode/enabled"], clean["project/dynamic_routing/enabled"] = true, true
		place := rapid.SampledFrom(places).Draw(t, "place")
		delete(clean, place)
		spoilt := maps.Clone(clean)
		spoilt[place] = rapid.SampledFrom([]any{"ultra", "", -1, 2.5, []any{"x"}, map[string]any{"a": 1}}).Draw(t, "junk")

		call := resolver.Invocation{Agent: named("gsd-planner"), Runtime: resolver.Claude, Attempt: new(2)}
		a, b := clean.config(t), spoilt.config(t)
		if a.Execution(call) != b.Execution(call) || b.HostLevels("codex").IsSet() {
			t.Fatalf("absent gives %+v, invalid %+v", a.Execution(call), b.Execution(call))
		}
		if len(b.Warnings) != 1 ||
			!strings.Contains(b.Warnings[0], strings.ReplaceAll(place[strings.Index(place, "/")+1:], "/", ".")) {
			t.Fatalf("warnings: %q", b.Warnings)
		}
	})
}

func TestEffortNeverFallsAsAttemptsRiseAndRisesBeforeTheModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawLayers(t)
		limit := rapid.IntRange(0, 8).Draw(t, "limit")
		d["project/dynamic_routing"] = map[string]any{
			"enabled":         true,
			"max_escalations": limit,
			"tier_models":     map[string]string{"light": "1", "standard": "2", "heavy": "3"},
		}
		ladder := slices.DeleteFunc(
			resolver.Levels(),
			func(e resolver.Effort) bool { return e != resolver.High && rapid.Bool().Draw(t, "drop") },
		)
		call := resolver.Invocation{
			Agent:   named(rapid.SampledFrom(resolver.CatalogNames()).Draw(t, "agent")),
			Ladder:  ladder,
			Attempt: new(0),
		}
		config := d.config(t)
		before := config.Execution(call)
		for attempt := 1; attempt < 10; attempt++ {
			call.Attempt = &attempt
			now := config.Execution(call)
			sentBefore, sentNow := ladder.Clamp(before.Effort.Value).Rank(), ladder.Clamp(now.Effort.Value).Rank()
			couldRise := attempt <= limit && before.Effort.Value != resolver.Inherit && sentBefore < ladder[len(ladder)-1].Rank()
			if now.Effort.Value.Rank() < before.Effort.Value.Rank() || now.Model.Value < before.Model.Value ||
				couldRise != (sentNow > sentBefore) || couldRise && now.Model.Value != before.Model.Value {
				t.Fatalf("attempt %d: from %+v to %+v", attempt, before, now)
			}
			before = now
		}
	})
}
