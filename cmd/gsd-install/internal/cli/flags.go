package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
)

// addDryRunFlags adds --dry-run and --diff.
func addDryRunFlags(cmd *cobra.Command, options *workspace.WriteOptions) {
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "say what would happen, and write nothing")
	cmd.Flags().BoolVar(&options.Diff, "diff", false, "also print a unified diff of each change")
}

// addOutputFlags adds --json and --quiet.
func (a *app) addOutputFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.json, "json", false, "print the result as JSON")
	cmd.Flags().BoolVarP(&a.quiet, "quiet", "q", false, "print only warnings and errors")
}

func addIncludeFlag(cmd *cobra.Command, include *[]string) {
	cmd.Flags().StringArrayVar(include, "include", nil,
		"also cover hand-written agents whose name or file fits `GLOB`; repeatable")
}

func addBinFlag(cmd *cobra.Command, bins *[]string) {
	cmd.Flags().StringArrayVar(bins, "bin", nil,
		"a host's program, as `HOST=PATH`, in place of the one on PATH; repeatable")
}

// parseBins parses the HOST=PATH values of --bin, and makes the paths absolute.
func parseBins(ws *workspace.Workspace, bins []string) (workspace.Programs, error) {
	programs := workspace.Programs{}
	for _, bin := range bins {
		name, path, _ := strings.Cut(bin, "=")
		if path == "" {
			return nil, fmt.Errorf("--bin %q is not HOST=PATH, as in %s=./bin/%[2]s", bin, hosts.IDs()[0])
		}
		h, err := hosts.Find(name)
		if err != nil {
			return nil, fmt.Errorf("--bin: %w", err)
		}
		programs[h.ID] = ws.Absolute(path)
	}
	return programs, nil
}

func addSkillFlag(cmd *cobra.Command, isSkill *bool) {
	cmd.Flags().BoolVar(isSkill, "skill", false, "the name is a skill's or a slash command's")
}

// addForceFlag adds the --force of install and add.
func addForceFlag(cmd *cobra.Command, force *bool) {
	cmd.Flags().BoolVar(force, "force", false, "replace conflicting files, after saving each under gsd-install-backups/")
}

func hideFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flags().Lookup(name).Hidden = true
	}
}

func addPricesFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().Var(stringFlag{value: file, placeholder: "FILE"}, "prices",
		"your own prices, in the form of LiteLLM's price JSON")
}

// acceptJSONFlag adds a hidden --json that does nothing, for a command that prints JSON by default.
func acceptJSONFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("json", false, "")
	hideFlags(cmd, "json")
}
