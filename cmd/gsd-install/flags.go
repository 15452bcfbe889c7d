package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A word is a flag's value that cannot be blank or another flag, as it would be
// after an unset shell variable. A blank --home must never mean the real one.
type word struct {
	value      *string
	name       string
	mayBeBlank bool
}

func (w word) String() string { return *w.value }
func (w word) Type() string   { return w.name }

func (w word) Set(text string) error {
	if strings.HasPrefix(text, "--") || text == "" && !w.mayBeBlank {
		return errors.New("the flag's value is missing")
	}
	*w.value = text
	return nil
}

// placeFlags say where the config and the agents are.
type placeFlags struct {
	cwd, home, config string
	projectDir        string

	global, local bool
	configDir     string
	hostNames     []string
	hostSwitches  map[string]*bool
}

// addConfigFlags adds the flags that find the config.
func (f *placeFlags) addConfigFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(word{value: &f.home, name: "DIR"}, "home", "use DIR as the home folder, and ignore the variables that move folders")
	flags.Var(word{value: &f.config, name: "FILE"}, "config", "read this config file and no other")
	flags.Var(word{value: &f.cwd, name: "DIR"}, "cwd", "act as if started in DIR")
}

// addScopeFlags adds those, and the flags that choose between a user's and a project's folders.
func (f *placeFlags) addScopeFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.global, "global", false, "your own folders (the default, unless the project has an install)")
	flags.BoolVar(&f.local, "local", false, "the project's folders")
	flags.Var(word{value: &f.configDir, name: "DIR"}, "config-dir", "the folder of a single host, in place of its usual one")
	f.addConfigFlags(cmd)
}

// addHostFlags adds those, and the flags that choose hosts.
func (f *placeFlags) addHostFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.hostNames, "host", nil, "`HOSTS`, joined by commas (default: those installed, else Claude Code and Codex)")
	completeWith(cmd, "host", hostNames())
	f.hostSwitches = map[string]*bool{}
	for _, host := range hosts.All() {
		f.hostSwitches[string(host.ID)] = flags.Bool(string(host.ID), false, "the same as --host "+string(host.ID))
	}
	f.addScopeFlags(cmd)
}

func hostNames() []string { return resolver.Strings(hosts.IDs()) }

func namesHostOrScope(flags *pflag.FlagSet) bool {
	return slices.ContainsFunc(append(hostNames(), "host", "global", "local"), flags.Changed)
}

// namedHosts gives the hosts that the flags name, in the table's order.
func (f *placeFlags) namedHosts() ([]*hosts.Host, error) {
	if f.hostNames != nil && len(f.hostNames) == 0 {
		return nil, errors.New("--host is blank; name one of " + strings.Join(hostNames(), ", "))
	}
	named := map[string]bool{}
	for _, name := range f.hostNames {
		host, err := hosts.Find(name)
		if err != nil {
			return nil, err
		}
		named[string(host.ID)] = true
	}
	return slices.DeleteFunc(hosts.All(), func(host *hosts.Host) bool {
		on := f.hostSwitches[string(host.ID)]
		return !named[string(host.ID)] && (on == nil || !*on)
	}), nil
}

// templateFlags choose templates.
type templateFlags struct {
	sources, exclude []string
	skipInvalid      bool
	flags            *pflag.FlagSet
}

func (f *templateFlags) add(cmd *cobra.Command) {
	f.flags = cmd.Flags()
	f.flags.StringArrayVar(&f.sources, "templates", nil, "a `DIR` of templates, or builtin; repeatable and remembered (default: as last time, else builtin)")
	f.flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out agent names or template paths that fit `GLOB`; repeatable and remembered, '' clears")
	f.flags.BoolVar(&f.skipInvalid, "skip-invalid", false, "go on without the templates that cannot be read; remembered, =false clears")
}

func (f *templateFlags) selection(ws *workspace) (generator.Selection, error) {
	s := generator.Selection{Exclude: f.exclude}
	if f.flags.Changed("skip-invalid") {
		s.SkipInvalid = &f.skipInvalid
	}
	for _, source := range f.sources {
		switch source {
		case "":
			return s, errors.New("--templates is blank; name a folder, or builtin")
		case templates.BuiltinName:
			s.Templates = append(s.Templates, source)
		default:
			s.Templates = append(s.Templates, ws.absolute(source))
		}
	}
	return s, nil
}

func (a *app) addOutputFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.json, "json", false, "print the result as JSON")
	cmd.Flags().BoolVarP(&a.quiet, "quiet", "q", false, "print only warnings and errors")
}

func addIncludeFlag(cmd *cobra.Command, include *[]string) {
	cmd.Flags().StringArrayVar(include, "include", nil, "also cover hand-written agents whose name or file fits `GLOB`; repeatable")
}

func completeWith(cmd *cobra.Command, flag string, choices []string) {
	// It fails only for a flag that does not exist, which the completion test would show.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}
