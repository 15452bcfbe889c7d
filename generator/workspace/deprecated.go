package workspace

import (
	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// The program no longer uses these names. They stay for library users.

// LookUp gives what is known of an agent, on the preferred host first, and warns of the config's slips.
func (w *Workspace) LookUp(name string, preferred resolver.Runtime) (agent resolver.Agent, known bool) {
	found, known := w.lookUp(name, preferred)
	return found.Agent, known
}

// InstalledEffort gives what the file that the host would load says, and whether there is such a file.
func (w *Workspace) InstalledEffort(host *hosts.Host, agent resolver.Agent) (file hosts.File, found bool) {
	loaded := w.fileOn(host, Agent{Installed: generator.Installed{Agent: agent}})
	return loaded.File, loaded.Path != ""
}

// Answer gives the level for one spawn. It says false where the spawn is to stay as it is.
func (w *Workspace) Answer(host *hosts.Host, question hostdef.Question) (resolver.Effort, bool) {
	if question.CallerChose {
		return "", false
	}
	level := w.AnswerLive(host, question).Effort
	return level, level != ""
}
