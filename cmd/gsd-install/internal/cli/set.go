package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// setFlags are the flags of set and unset.
type setFlags struct {
	editFlags
	model   string
	isSkill bool
}

// levelKey returns the config key for the effort of the named agent, or of the named skill with --skill.
func (f *setFlags) levelKey(name string) string {
	if f.isSkill {
		return "effort.skill_overrides." + name
	}
	return "effort.agent_overrides." + name
}

// modelKey returns the config key for an agent's model on one host.
func modelKey(h resolver.Runtime, agent string) string {
	return "effort.agent_models." + string(h) + "." + agent
}

func (a *app) setCommand() *cobra.Command {
	var flags setFlags
	flags.edit.FollowsAgents = true
	cmd := &cobra.Command{
		Use:   "set AGENT [LEVEL]",
		Short: "Give an agent or a skill an effort, or an agent a model",
		Long: `Writes your choice into your config, and then into the agent's file. AGENT may
be a glob, such as 'gsd-*'. The levels are minimal, low, medium, high, xhigh and
max; with inherit, the agent runs at your session's level.

A built-in agent, a plugin's agent or a skill also needs: gsd-install live on`,
		Example: "gsd-install set Explore low --model haiku",
		Args:    argsBetween(1, 2, "an agent and a level"),
	}
	cmd.Flags().Var(stringFlag{value: &flags.model, placeholder: "MODEL"}, "model",
		"run it on this model, on each host that has that")
	addSkillFlag(cmd, &flags.isSkill)
	a.setUpEditCommand(cmd, &flags.editFlags, func(ws *workspace.Workspace, args []string) ([]setting, error) {
		if len(args) > 1 && !flags.edit.Force {
			if err := a.checkSetArgs(args[0], args[1]); err != nil {
				return nil, err
			}
		}
		return flags.settings(ws, args)
	})
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 1 {
			return resolver.Strings(resolver.Efforts()), cobra.ShellCompDirectiveNoFileComp
		}
		return a.completeAgents(&flags.location, 1)(cmd, args, prefix)
	}
	return cmd
}

// settings returns what `set AGENT [LEVEL]` writes: the level if one is given, and with --model the model for each host
// that it suits.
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
	quotedModel := string(text.JSON(f.model))
	suited, err := edit.HostsForModel(ws, args[0], resolver.Model(strings.TrimSpace(f.model)), f.edit.Force)
	for _, h := range suited {
		settings = append(settings, setting{modelKey(h.ID, args[0]), &quotedModel})
	}
	return settings, err
}
