package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
)

// helpWidth is the width of the narrowest terminal that people use.
const helpWidth = 80

const introduction = `gsd-install shows, sets and proves the reasoning effort of your coding agents:
how hard each one thinks, and so what it costs. It works on these tools, called
hosts: %s.

Usage: gsd-install COMMAND [flags]
`

const conclusion = `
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

func (a *app) topHelp() string {
	var help strings.Builder
	fmt.Fprintf(&help, introduction, titlesOf((*host.Host).HasFiles))
	help.WriteString("\n")
	job := ""
	for _, item := range a.menu() {
		if item.job == forScripts {
			continue
		}
		if item.job != job {
			job = item.job
			help.WriteString(job + "\n")
		}
		help.WriteString(menuLine(item.build()))
	}
	return help.String() + conclusion
}

func menuLine(cmd *cobra.Command) string { return fmt.Sprintf("  %-12s %s\n", cmd.Name(), cmd.Short) }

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
		for _, below := range cmd.Commands() {
			menu += menuLine(below)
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

// folderFlag marks the flags that `help folders` explains, and that a command's help only names.
const folderFlag = "folder"

func markFolderFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flags().Lookup(name).Annotations = map[string][]string{folderFlag: nil}
	}
}

// explainFlag gives a flag a meaning of its own in this command's help.
func explainFlag(cmd *cobra.Command, name, usage string) {
	flag := cmd.Flags().Lookup(name)
	flag.Usage = usage
	delete(flag.Annotations, folderFlag)
}

func flagsHelp(flags *pflag.FlagSet) (paragraphs []string) {
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	own.SortFlags = false
	var folders []string
	flags.VisitAll(func(flag *pflag.Flag) {
		switch _, isOfFolders := flag.Annotations[folderFlag]; {
		case flag.Hidden || flag.Name == "help":
		case isOfFolders:
			folders = append(folders, "--"+flag.Name)
		default:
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

// helpCommand knows two topics beside the commands.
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
			nearest, unknown, _ := cmd.Root().Find(topic) // what it does not find is reported below
			if err := noSuchCommand(nearest, unknown); err != nil {
				return err
			}
			return nearest.Help()
		},
	}
}
