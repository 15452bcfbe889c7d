package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
)

// helpWidth is the column at which help text wraps. It is the width of the narrowest terminal in common use.
const helpWidth = 80

const topHelpHeader = `gsd-install shows, sets and proves the reasoning effort of your coding agents:
how hard each one thinks, and so what it costs. It works on these tools, called
hosts: %s.

Usage: gsd-install COMMAND [flags]
`

const topHelpFooter = `
For scripts: run, govern, schema, completion, --version
As in gsd-core: resolve-execution, resolve-model, effort sync

Start with gsd-install list. For more on a command: gsd-install COMMAND --help
Exit codes: 0 done, 1 error, 2 something differs, 3 a human must decide
`

const foldersHelp = `These flags choose where a command looks, and where it writes:

  --host HOSTS      only these hosts, joined by commas. The default is those in
                    use here. --%s is short for --host %[1]s, and so on
  --global          your own agents, in your home folder
  --local           this project's agents. This is the default in a project
                    that has an install
  --home DIR        take DIR for your home folder, and ignore the variables
                    that move the hosts' folders. Use it to try things out
  --config FILE     read this config, and none of the usual ones
  --config-dir DIR  the folder of the one host that --host names
  --cwd DIR         act as if started in DIR
  --follow-links    write through a committed link that leads out of the project

The project is the nearest folder upward that has .planning or .git.
`

// topHelp returns the text of `gsd-install --help`.
func (a *app) topHelp() string {
	var help strings.Builder
	fmt.Fprintf(&help, topHelpHeader, hostTitles((*host.Host).HasFiles))
	help.WriteString("\n")
	section := ""
	for _, item := range a.menu() {
		if item.section == forScripts {
			continue
		}
		if item.section != section {
			section = item.section
			help.WriteString(section + "\n")
		}
		help.WriteString(menuLine(item.build()))
	}
	return help.String() + topHelpFooter
}

func menuLine(cmd *cobra.Command) string { return fmt.Sprintf("  %-12s %s\n", cmd.Name(), cmd.Short) }

// printHelp prints the help of any command. It replaces cobra's template.
func (a *app) printHelp(cmd *cobra.Command, _ []string) {
	if !cmd.HasParent() {
		cmd.Print(a.topHelp())
		return
	}
	paragraphs := []string{strings.TrimSpace(cmd.Long)}
	if cmd.Long == "" {
		paragraphs[0] = cmd.Short + "."
	}
	if cmd.HasSubCommands() {
		menu := "Usage: " + cmd.CommandPath() + " COMMAND\n"
		for _, subcommand := range cmd.Commands() {
			menu += menuLine(subcommand)
		}
		paragraphs = append(paragraphs, menu)
	} else {
		paragraphs = append(paragraphs, "Usage: "+cmd.Parent().CommandPath()+" "+cmd.Use)
	}
	if cmd.Example != "" {
		paragraphs = append(paragraphs, "Example:\n  "+cmd.Example)
	}
	paragraphs = append(paragraphs, flagsHelp(cmd.Flags())...)
	for i := range paragraphs {
		paragraphs[i] = strings.TrimRight(paragraphs[i], "\n")
	}
	cmd.Println(strings.Join(paragraphs, "\n\n"))
}

// folderAnnotation marks the flags that `help folders` explains. A command's own help only lists their names.
const folderAnnotation = "folder"

func markFolderFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flags().Lookup(name).Annotations = map[string][]string{folderAnnotation: nil}
	}
}

// setFlagUsage replaces a shared flag's description for one command. A folder flag is then described in full in that
// command's help.
func setFlagUsage(cmd *cobra.Command, name, usage string) {
	flag := cmd.Flags().Lookup(name)
	flag.Usage = usage
	delete(flag.Annotations, folderAnnotation)
}

// flagsHelp returns the help's paragraphs about flags: one that describes the command's own flags, and one that lists
// the folder flags. An empty paragraph is left out.
func flagsHelp(flags *pflag.FlagSet) (paragraphs []string) {
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	own.SortFlags = false
	var folders []string
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		if _, isFolderFlag := flag.Annotations[folderAnnotation]; isFolderFlag {
			folders = append(folders, "--"+flag.Name)
		} else {
			own.AddFlag(flag)
		}
	})
	if own.HasFlags() {
		paragraphs = append(paragraphs, "Flags:\n"+own.FlagUsagesWrapped(helpWidth))
	}
	if len(folders) > 0 {
		paragraphs = append(paragraphs, "Folder flags (see gsd-install help folders):\n  "+strings.Join(folders, " "))
	}
	return paragraphs
}

// helpCommand returns the help command, which explains any command and two other topics: config and folders.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND | config | folders]",
		Short:   "Explain a command, the config's keys or the folder flags",
		Example: "gsd-install help folders",
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
			return append(commandNames(cmd.Root()), "folders"), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, topic []string) error {
			switch strings.Join(topic, " ") {
			case "config":
				cmd.Print(configHelp())
				return nil
			case "folders":
				cmd.Printf(foldersHelp, hosts.IDs()[0])
				return nil
			}
			nearest, unknown, _ := cmd.Root().Find(topic) // the words that Find does not know are reported next
			if err := rejectUnknownCommand(nearest, unknown); err != nil {
				return err
			}
			return nearest.Help()
		},
	}
}
