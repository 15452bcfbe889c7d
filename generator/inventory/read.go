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

// ReadForEdit reads agent files with their content. It fails for one that a plan must be able to read, and cannot.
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
	return agents, cmp.Or(f.GSDCoreErr, err)
}

// readAll keeps no content, and takes a failure for the agent's Problem.
func (f *Folder) readAll(paths []string) []HostAgent {
	agents := make([]HostAgent, len(paths))
	_ = parallel.With(len(paths), func(i int, buffer *bytes.Buffer) error {
		agents[i], _ = f.read(paths[i], buffer)
		return nil
	})
	return agents
}

// read is what every question about an agent's file comes down to. Its error is the agent's Problem too.
func (f *Folder) read(relative string, buffer *bytes.Buffer) (HostAgent, error) {
	agent := f.identify(relative)
	file, err := f.Inspect(relative, buffer)
	agent.FileState = file.State
	ours := agent.Entry
	switch {
	case err != nil:
		agent.Problem = fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	case file.State.Info == nil || ours != nil && file.State.Readable && len(file.Content) == 0:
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

// identify gives what is known of a file without opening it.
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

// describe fills in the agent's name, its adoption, and what the cascade needs.
func (f *Folder) describe(agent *HostAgent, content []byte) {
	name, dropped := f.Host.NameOf(agent.File, agent.Relative)
	if agent.Problem == nil {
		agent.Name = name
		agent.Rejection = dropped
	}
	if agent.FileState.BlockedBy == store.IsLink && f.Host.DropsLinks {
		agent.Rejection = "it is a link"
	}
	agent.ModelInFile = agent.File.Model
	authors := agent.File
	if agent.Origin != Installed {
		agent.Adoption = f.adoptionOf(*agent, content)
	} else {
		authors = agent.Entry.Original(agent.File)
	}
	if adoption := agent.Adoption; adoption != nil {
		agent.Name = cmp.Or(agent.Name, adoption.Agent)
		authors = adoption.Original(agent.File)
	}
	agent.Name = cmp.Or(agent.Name, name)
	if f.Host.Carrier.Channel == host.InSettings {
		agent.File.Effort = string(f.Levels[agent.Name])
		agent.File.HasEffort = agent.File.Effort != ""
		authors.Effort = string(f.OriginalLevels[agent.Name])
	}
	agent.Original = authors
	if agent.Origin == Installed {
		return
	}
	agent.Spec = specOfFile(f.Host, agent.Name, agent.Path, authors)
	if agent.Origin == GSDCore {
		agent.Spec.Effort = "" // it is no layer of the cascade, or no config could change it back
	}
}
