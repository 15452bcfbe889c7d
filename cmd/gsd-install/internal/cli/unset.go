package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
)

func (a *app) unsetCommand() *cobra.Command {
	var flags setFlags
	flags.edit.FollowsAgents = true
	cmd := &cobra.Command{
		Use:   "unset AGENT",
		Short: "Take back the effort and the model that set gave",
		Long: `Removes the agent's effort and model from your config. A hand-written agent gets
its author's lines back.`,
		Example:           "gsd-install unset Explore",
		Args:              argsBetween(1, 1, "an agent"),
		ValidArgsFunction: a.completeAgents(&flags.location, 1),
	}
	addSkillFlag(cmd, &flags.isSkill)
	a.setUpEditCommand(cmd, &flags.editFlags, func(_ *workspace.Workspace, args []string) ([]setting, error) {
		settings := []setting{{key: flags.levelKey(args[0])}}
		named, err := flags.location.namedHosts()
		for _, h := range hosts.All() {
			isNamed := len(named) == 0 || slices.ContainsFunc(named, func(other *host.Host) bool { return other.ID == h.ID })
			if isNamed && !flags.isSkill {
				settings = append(settings, setting{key: modelKey(h.ID, args[0])})
			}
		}
		return settings, err
	})
	hideFlags(cmd, "force")
	return cmd
}
