package workspace

import (
	"runtime"

	"gsd-install/generator/inventory"
	"gsd-install/internal/text"
)

// Command completes the arguments of a command that we advise. It adds the flags that chose the home, the working
// folder and the config, so that the command works as printed.
func (w *Workspace) Command(words ...string) []string {
	if w.Options.Home != "" {
		words = append(words, "--home", w.Options.Home)
	}
	if w.Options.Cwd != "" {
		words = append(words, "--cwd", w.Cwd)
	}
	if w.Options.Config != "" {
		words = append(words, "--config", w.Options.Config)
	}
	return words
}

// CommandFor is like Command, and adds the flags that narrow the command to one folder.
func (w *Workspace) CommandFor(target inventory.Target, name string) []string {
	words := []string{name, "--" + string(ScopeOf(target)), "--host", string(target.Host.ID)}
	if usual, _ := w.UsualTarget(target.Host, ScopeOf(target)); usual.Dir != target.Dir {
		words = append(words, "--config-dir", target.Dir)
	}
	return w.Command(words...)
}

// Advice is like Command, but returns a whole line for the user to copy.
func (w *Workspace) Advice(words ...string) string { return CommandLine(w.Command(words...)) }

// CommandLine returns this program's command line with the arguments, quoted for the user's shell.
func CommandLine(args []string) string {
	return text.CommandLine(runtime.GOOS, append([]string{"gsd-install"}, args...)...)
}
