package inventory

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/parallel"
)

// ReadForEdit returns the agents in the given files, with their Content. It returns an error if gsd-core's manifest or
// one of the files cannot be read, except for a file that we do not manage and have no permission to read.
func (f *Folder) ReadForEdit(paths []string) ([]HostAgent, error) {
	agents := make([]HostAgent, len(paths))
	err := parallel.With(len(paths), func(i int, buffer *bytes.Buffer) error {
		agent, err := f.read(paths[i], buffer)
		if err != nil && (agent.IsManaged() || !errors.Is(err, fs.ErrPermission)) {
			return err
		}
		agent.Content = buffer.String()
		agents[i] = agent
		return nil
	})
	return agents, cmp.Or(err, f.GSDCoreErr)
}

// readAll returns the agents in the given files, without their Content. A failure is reported in the agent's Problem.
func (f *Folder) readAll(paths []string) []HostAgent {
	agents := make([]HostAgent, len(paths))
	_ = parallel.With(len(paths), func(i int, buffer *bytes.Buffer) error {
		agents[i], _ = f.read(paths[i], buffer)
		return nil
	})
	return agents
}

// read returns the agent in one file, and leaves the file's content in the buffer. An I/O error is both returned and
// set as the agent's Problem.
func (f *Folder) read(relative string, buffer *bytes.Buffer) (HostAgent, error) {
	agent := f.identify(relative)
	file, err := f.Inspect(relative, buffer)
	agent.FileState = file.State
	// A power cut can leave one of our files empty, since those are not flushed.
	isEmptied := agent.Entry != nil && file.State.Readable && len(file.Content) == 0
	switch {
	case err != nil:
		agent.Problem = fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	case file.State.Info == nil || isEmptied:
		agent.Problem = ErrMissing
	case !file.State.Readable:
		agent.Problem = fmt.Errorf("%s, and cannot be read", file.State.BlockedBy)
	default:
		agent.File, agent.Problem = f.Host.Read(string(file.Content))
		agent.File = agent.File.Detached()
	}
	f.describe(&agent, file.Content)
	return agent, err
}

// identify returns what the manifests say about a file, without opening it.
func (f *Folder) identify(relative string) HostAgent {
	agent := HostAgent{Origin: HandWritten, Target: f.Target, Relative: relative, Path: f.Path(relative)}
	if ours, isOurs := f.Manifest.Agents[relative]; isOurs {
		agent.Origin = Installed
		agent.Spec = ours.Spec()
		agent.Name = ours.NameOnHost()
		agent.Entry = &ours
	} else if f.GSDCoreFiles[relative] != "" {
		agent.Origin = GSDCore
	}
	return agent
}

// describe fills in the agent's name, its adoption, its original keys and its spec.
func (f *Folder) describe(agent *HostAgent, content []byte) {
	name, rejection := f.Host.NameOf(agent.File, agent.Relative)
	if agent.Problem == nil {
		agent.Name = name
		agent.Rejection = rejection
	}
	if agent.FileState.BlockedBy == store.IsLink && f.Host.DropsLinks {
		agent.Rejection = "it is a link"
	}
	agent.ModelInFile = agent.File.Model
	original := agent.File
	if agent.Origin != Installed {
		agent.Adoption = f.adoptionOf(*agent, content)
	} else {
		original = agent.Entry.Original(agent.File)
	}
	if adoption := agent.Adoption; adoption != nil {
		agent.Name = cmp.Or(agent.Name, adoption.Agent)
		original = adoption.Original(agent.File)
	}
	agent.Name = cmp.Or(agent.Name, name)
	if f.Host.Carrier.Channel == host.InSettings {
		agent.File.Effort = string(f.Levels[agent.Name])
		agent.File.HasEffort = agent.File.Effort != ""
		original.Effort = string(f.OriginalLevels[agent.Name])
	}
	agent.Original = original
	if agent.Origin == Installed {
		return
	}
	agent.Spec = specOfFile(f.Host, agent.Name, agent.Path, original)
	if agent.Origin == GSDCore {
		// If the file's effort were a layer of the cascade, it would stay in force after the config that set it is gone.
		agent.Spec.Effort = ""
	}
}
