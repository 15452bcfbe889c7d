package decide

import (
	"strings"
	"testing"

	"gsd-install/resolver"
)

func TestAnEditAppliesOnlyWhatItChanged(t *testing.T) {
	const high = `"ceiling": "high"`
	ours, hand := agent(Installed, "low"), agent(Adopted, "medium")
	named := func(level string) string { return `"agent_overrides": {"a": "` + level + `"}` }
	for name, c := range map[string]struct {
		agent AgentFacts
		// configs are the home config at the start and after each edit, and want the file's effort after each edit.
		configs []string
		want    string
	}{
		"a file in step follows":         {agent(Installed, "high"), []string{"", defaultLow, ""}, "low high"},
		"a ceiling leaves a lower file":  {ours, []string{"", high, ""}, "low low"},
		"even at its own level":          {ours, []string{"", `"ceiling": "low"`, ""}, "low low"},
		"a ceiling lowers a higher file": {agent(Installed, "max"), []string{"", high, ""}, "high max"},
		"and leaves one with no level":   {agent(Installed, ""), []string{"", `"ceiling": "low"`, ""}, " "},
		"a chosen level may raise":       {ours, []string{"", named("max"), named("medium"), ""}, "max medium low"},
		"a tier may not":                 {ours, []string{"", `"agent_tiers": {"a": "heavy"}`, ""}, "low low"},
		"an unset leaves a lower file":   {ours, []string{named("medium"), ""}, "low"},
		"a later ceiling outlasts a set": {
			agent(Installed, "max"), []string{"", named("low"), named("low") + "," + high, high, ""}, "low low high max",
		},
		"a default does not hold an agent": {
			hand.setTo("low"), []string{named("low") + "," + defaultMax, defaultMax}, "medium",
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := c.agent
			var got []string
			for i, config := range c.configs[1:] {
				before, decider := setup{home: c.configs[i]}.decider(), setup{home: config}.decider()
				decider.Writer = ConfigEdit
				edit := Edit{Before: before.Config}
				level := decider.Config.ConfiguredEffort(a.Spec)
				isNew := level.Value != before.Config.ConfiguredEffort(a.Spec).Value
				if level.IsSet() && isNew && len(config) > len(c.configs[i]) {
					edit.Chosen = []resolver.Source{level.Source}
				}
				d := decider.Decide(a, edit)
				a = a.setTo(d.Effort.Wanted.Written)
				a.Displaced = d.Displaced
				got = append(got, a.File.Effort)
			}
			check(t, "the efforts", strings.Join(got, " "), c.want)
			check(t, "what is left to give back", a.Displaced, Displaced{})
		})
	}
}
