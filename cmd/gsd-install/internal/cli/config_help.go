package cli

import (
	"fmt"
	"slices"
	"strings"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

// configSummary is printed by `config --help`.
const configSummary = `Your choices, together called your policy, are kept in ~/.gsd/defaults.json or
in a project's .planning/config.json. These keys set many agents at once:

  effort.ceiling                     the most that any agent may run at
  effort.saver.from                  lowers agents from this % of your quota
  effort.default                     the level of each agent that no key names
  effort.routing_tier_defaults.TIER  the level of all agents in a tier, whose
                                     work is light, standard or heavy

For every key: gsd-install help config`

// configIntroduction is the start of `help config`.
const configIntroduction = `The config is JSON, in gsd-core's own files:

  ~/.gsd/defaults.json         yours (GSD_HOME replaces ~)
  .planning/config.json        the project's, in the nearest folder upward
  .planning/config.local.json  yours alone in that project, over both

effort and fast_mode are read from all three. Every other key comes from the
project alone when there is one. A dot below is a nested key:

  {"effort": {"agent_overrides": {"gsd-planner": "max"}}}

A tier groups agents by how hard their work is, and a model tier groups models
by size. A slice is one piece of work under gsd-install govern.
`

// configHelp returns the text of `help config`, which describes every key.
func configHelp() string {
	var help strings.Builder
	help.WriteString(configIntroduction)
	for _, key := range resolver.Keys(hosts.IDs()) {
		fmt.Fprintf(&help, "\n%s\n    %s\n    Values: %s\n", key.Path, key.About, key.Values)
		if key.Default != "" {
			fmt.Fprintf(&help, "    Default: %s\n", key.Default)
		}
		fmt.Fprintf(&help, "    Drives: %s\n", describeDrivenFields(key.Drives))
	}
	return help.String() + "\n" + strings.Join(placeholderLines(), "\n") + "\n"
}

// describeDrivenFields returns the text for a key's "Drives" line in the help: the field that the key sets on each host
// that has one.
func describeDrivenFields(control resolver.Control) string {
	if control == resolver.DrivesAnswers {
		return "no installed file; the answers to queries, and the effort and model arguments of run"
	}
	if control == resolver.DrivesSaver {
		return "no installed file; what live answers while your quota is nearly spent"
	}
	var fields []string
	for _, h := range append(hosts.All(), hosts.ForRuntime(resolver.API)) {
		field := h.Carrier.Key
		hasField := true
		switch control {
		case resolver.DrivesFastMode:
			field, hasField = h.FastModeKey()
		case resolver.DrivesPin:
			field = "model"
			hasField = h.HasFiles()
		case resolver.DrivesPrompt:
			field = h.PromptKey
			hasField = h.HasFiles()
		default:
		}
		if hasField {
			fields = append(fields, strings.TrimPrefix(h.Title, "the ")+" "+field)
		}
	}
	return strings.Join(fields, "; ")
}

// placeholderLines returns a line for each placeholder in the paths of the config keys, which lists its possible
// values.
func placeholderLines() []string {
	var lines []string
	for _, key := range resolver.Keys(hosts.IDs()) {
		for segment := range strings.SplitSeq(key.Path, ".") {
			choices := resolver.Choices(segment, hosts.IDs())
			line := segment + " is one of " + strings.Join(choices, ", ")
			if len(choices) > 1 && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
