package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

type setFlags struct {
	editFlags
	model   string
	isSkill bool
}

// levelKey gives the key of an agent's effort, or of a skill's.
func (f *setFlags) levelKey(name string) string {
	if f.isSkill {
		return "effort.skill_overrides." + name
	}
	return "effort.agent_overrides." + name
}

func modelKey(h resolver.Runtime, agent string) string {
	return "effort.agent_models." + string(h) + "." + agent
}

func (a *app) setCommand() *cobra.Command {
	var flags setFlags
	cmd := &cobra.Command{
		Use:   "set AGENT [LEVEL]",
		Short: "Give an agent or a skill an effort, or an agent a model",
		Long: `Writes your choice into your config, and then into the agent's file. AGENT may
be a glob, such as 'gsd-*'. The levels are minimal, low, medium, high, xhigh and
max; with inherit, the agent runs at your session's level.

A built-in agent, a plugin's agent or a skill also needs: gsd-install live on`,
		Example: "gsd-install set Explore low --model haiku",
		Args:    takes(1, 2, "an agent and a level"),
	}
	cmd.Flags().Var(word{value: &flags.model, name: "MODEL"}, "model", "run it on this model, on each host that has that")
	addSkillFlag(cmd, &flags.isSkill)
	a.editCommand(cmd, &flags.editFlags, func(ws *workspace.Workspace, args []string) ([]setting, error) {
		if len(args) > 1 && !flags.edit.Force {
			if err := a.slipInSet(args[0], args[1]); err != nil {
				return nil, err
			}
		}
		return flags.settings(ws, args)
	})
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 1 {
			return resolver.Strings(resolver.Efforts()), cobra.ShellCompDirectiveNoFileComp
		}
		return a.completeAgents(&flags.place, 1)(cmd, args, prefix)
	}
	return cmd
}

func (f *setFlags) settings(ws *workspace.Workspace, args []string) ([]setting, error) {
	var settings []setting
	if len(args) > 1 {
		settings = append(settings, setting{f.levelKey(args[0]), &args[1]})
	}
	switch {
	case f.model == "" && len(args) == 1:
		return nil, fmt.Errorf("set takes an agent and a level, or --model; try `%s`", ws.Advice("set", args[0], "low"))
	case f.model == "":
		return settings, nil
	case f.isSkill:
		return nil, errors.New("a skill takes only a level; leave out --model")
	}
	suited, err := edit.HostsForModel(ws, args[0], resolver.Model(strings.TrimSpace(f.model)), f.edit.Force)
	for _, h := range suited {
		settings = append(settings, setting{modelKey(h.ID, args[0]), new(string(text.JSON(f.model)))})
	}
	return settings, err
}

func (a *app) unsetCommand() *cobra.Command {
	var flags setFlags
	cmd := &cobra.Command{
		Use:   "unset AGENT",
		Short: "Take back the effort and the model that set gave",
		Long: `Removes the agent's effort and model from your config. A hand-written agent gets
its author's lines back.`,
		Example:           "gsd-install unset Explore",
		Args:              takes(1, 1, "an agent"),
		ValidArgsFunction: a.completeAgents(&flags.place, 1),
	}
	addSkillFlag(cmd, &flags.isSkill)
	a.editCommand(cmd, &flags.editFlags, func(_ *workspace.Workspace, args []string) ([]setting, error) {
		settings := []setting{{key: flags.levelKey(args[0])}}
		named, err := flags.place.namedHosts()
		for _, h := range hosts.All() {
			isNamed := len(named) == 0 || slices.ContainsFunc(named, func(h *host.Host) bool { return h.ID == h.ID })
			if isNamed && !flags.isSkill {
				settings = append(settings, setting{key: modelKey(h.ID, args[0])})
			}
		}
		return settings, err
	})
	hideFlags(cmd, "force")
	return cmd
}
