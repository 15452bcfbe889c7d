// Package live gives library users the extension with which each host asks this program about a spawn. The extensions
// themselves lie in the hosts' folders.
package live

import (
	"gsd-install/hosts"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

type (
	// An Extension is what `live on` puts into a host's folder.
	Extension = hostdef.Extension
	// A List is a list in one of the host's own JSON files, and the items that are added to it.
	List = hostdef.List
	// A Question is one spawn.
	Question = hostdef.Question
)

// A Point is one host's extension point.
type Point interface {
	// Extension gives the extension that asks the program at this absolute path.
	Extension(program string) Extension
	// Read reads what the extension sent.
	Read(input []byte) (Question, error)
	// Answer gives the output that makes the spawn run at the level.
	Answer(question Question, level resolver.Effort) []byte
	// BeatsFiles says that the answer wins over an effort in the agent's file.
	BeatsFiles() bool
	// Unreached names the agents that the extension cannot reach.
	Unreached() string
	// AwaitedTrust gives the step that the user has yet to take before the host runs the extension, or "".
	AwaitedTrust(s hosts.Surroundings, program string) string
}

// PointOf gives the host's extension point, if it has one.
func PointOf(host *hosts.Host) (Point, bool) {
	if live := hostdef.PartsOf(host).Live; live != nil {
		return point{live}, true
	}
	return nil, false
}

type point struct{ live *hostdef.Live }

func (p point) Extension(program string) Extension  { return p.live.Extension(program) }
func (p point) Read(input []byte) (Question, error) { return p.live.Read(input) }
func (p point) BeatsFiles() bool                    { return p.live.BeatsFiles }
func (p point) Unreached() string                   { return p.live.Unreached }

func (p point) Answer(question Question, level resolver.Effort) []byte {
	return p.live.Write(question, hostdef.Answer{Effort: level})
}

func (p point) AwaitedTrust(s hosts.Surroundings, program string) string {
	if p.live.AwaitedTrust == nil {
		return ""
	}
	return p.live.AwaitedTrust(s, program)
}
