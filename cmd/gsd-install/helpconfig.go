package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

const configIntroduction = `The config is JSON, in gsd-core's own files:

  ~/.gsd/defaults.json     yours (GSD_HOME replaces ~)
  .planning/config.json    the project's, in the nearest folder upward

effort and fast_mode are read from both, the project's value first. Every other
key comes from the project alone when there is one. A dot below is a nested key:

  {"effort": {"agent_overrides": {"gsd-planner": "max"}}}
`

func configTopic() *cobra.Command {
	topic := &cobra.Command{Use: "config", Short: "Every config key, with the host field that it drives"}
	topic.SetHelpFunc(func(cmd *cobra.Command, _ []string) { cmd.Print(configHelp()) })
	return topic
}

func configHelp() string {
	var help strings.Builder
	help.WriteString(configIntroduction)
	for _, key := range resolver.Keys(hosts.IDs()) {
		fmt.Fprintf(&help, "\n%s\n    %s\n    Values: %s\n", key.Path, key.About, key.Values)
		if key.Default != "" {
			fmt.Fprintf(&help, "    Default: %s\n", key.Default)
		}
		fmt.Fprintf(&help, "    Drives: %s\n", driven(key.Drives))
	}
	return help.String() + "\n" + strings.Join(placeholderLines(), "\n") + "\n"
}

// driven names, from the hosts' descriptors, the fields that a control ends up in.
func driven(control resolver.Control) string {
	if control == resolver.DrivesAnswers {
		return "no installed file; the answers to queries, and the effort and model arguments of run"
	}
	var fields []string
	for _, host := range hosts.All() {
		field := map[resolver.Control]string{
			resolver.DrivesEffort: host.EffortKey, resolver.DrivesFastMode: host.FastKey,
			resolver.DrivesPin: "model", resolver.DrivesPrompt: host.PromptKey,
		}[control]
		if field != "" {
			fields = append(fields, host.Title+" "+field)
		}
	}
	if field := map[resolver.Control]string{resolver.DrivesEffort: hosts.ForRuntime(resolver.API).Param, resolver.DrivesFastMode: "speed"}[control]; field != "" {
		fields = append(fields, "API "+field)
	}
	return strings.Join(fields, "; ")
}

func placeholderLines() []string {
	var lines []string
	for _, key := range resolver.Keys(hosts.IDs()) {
		for segment := range strings.SplitSeq(key.Path, ".") {
			choices := resolver.Choices(segment, hosts.IDs())
			if line := segment + " is one of " + strings.Join(choices, ", "); len(choices) > 1 && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
