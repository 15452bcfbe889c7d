package workspace

import (
	"runtime"

	"gsd-install/generator/inventory"
	"gsd-install/internal/text"
)

// Command returns the arguments of a command to suggest to the user. It appends the flags that chose the home folder,
// the working folder and the config, so that the command works as printed.
func (w *Workspace) Command(args ...string) []string {
	if w.Options.Home != "" {
		args = append(args, "--home", w.Options.Home)
	}
	if w.Options.Cwd != "" {
		args = append(args, "--cwd", w.Cwd)
	}
	if w.Options.Config != "" {
		args = append(args, "--config", w.Options.Config)
	}
	return args
}

// CommandFor is like Command for the subcommand name, and adds the flags that limit it to one target.
func (w *Workspace) CommandFor(target inventory.Target, name string) []string {
	args := []string{name, "--" + string(ScopeOf(target)), "--host", string(target.Host.ID)}
	if usual, _ := w.UsualTarget(target.Host, ScopeOf(target)); usual.Dir != target.Dir {
		args = append(args, "--config-dir", target.Dir)
	}
	return w.Command(args...)
}

// Advice is like Command, but returns a whole line for the user to copy.
func (w *Workspace) Advice(args ...string) string { return CommandLine(w.Command(args...)) }

// CommandLine returns this program's command line with the arguments, quoted for the user's shell.
func CommandLine(args []string) string {
	return text.CommandLine(runtime.GOOS, append([]string{"gsd-install"}, args...)...)
}
