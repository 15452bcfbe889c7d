package inventory

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/parallel"
)

// ReadForEdit reads agent files with their content. It fails for one that a plan must be able to read, and cannot.
func (f *Folder) ReadForEdit(paths []string) ([]Installed, error) {
	agents := make([]Installed, len(paths))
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
func (f *Folder) readAll(paths []string) []Installed {
	agents := make([]Installed, len(paths))
	_ = parallel.With(len(paths), func(i int, buffer *bytes.Buffer) error {
		agents[i], _ = f.read(paths[i], buffer)
		return nil
	})
	return agents
}

// read is what every question about an agent's file comes down to. Its error is the agent's Problem too.
func (f *Folder) read(relative string, buffer *bytes.Buffer) (Installed, error) {
	agent := f.identify(relative)
	file, err := f.Look(relative, buffer)
	agent.record.Found = file.Found
	ours := agent.record.Ours
	switch {
	case err != nil:
		agent.Problem = fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	case file.Found.Info == nil || ours != nil && file.Found.Readable && len(file.Content) == 0:
		agent.Problem = ErrMissing
	case !file.Found.Readable:
		agent.Problem = fmt.Errorf("%s, and cannot be read", file.Found.Obstacle)
	default:
		agent.File, agent.Problem = f.Host.Read(string(file.Content))
		agent.File = agent.File.Detached()
	}
	f.describe(&agent, file.Content)
	return agent, err
}

// identify gives what is known of a file without opening it.
func (f *Folder) identify(relative string) Installed {
	agent := Installed{Origin: HandWritten, Relative: relative, Path: f.Path(relative)}
	if ours, isOurs := f.Manifest.Agents[relative]; isOurs {
		agent.Origin = OursInstalled
		agent.Agent = ours.Subject()
		agent.Name = ours.NameOnHost()
		agent.record.Ours = &ours
	} else if f.GSDCores[relative] != "" {
		agent.Origin = GSDCore
	}
	return agent
}

// describe fills in the agent's name, its adoption, and what the cascade needs.
func (f *Folder) describe(agent *Installed, content []byte) {
	name, dropped := f.Host.NameOf(agent.File, agent.Relative)
	if agent.Problem == nil {
		agent.Name = name
		agent.Dropped = dropped
	}
	if agent.record.Found.Obstacle == store.IsLink && hostdef.PartsOf(f.Host).DropsLinks {
		agent.Dropped = "it is a link"
	}
	agent.record.Model = agent.File.Model
	authors := agent.File
	if agent.Origin != OursInstalled {
		agent.record.Adoption = f.adoptionOf(*agent, content)
	} else {
		authors = agent.record.Ours.Authors(agent.File)
	}
	if adoption := agent.record.Adoption; adoption != nil {
		agent.Adopted = agent.Origin == HandWritten
		agent.Name = cmp.Or(agent.Name, adoption.Agent)
		authors = adoption.Authors(agent.File)
	}
	agent.Name = cmp.Or(agent.Name, name)
	if f.Host.Carrier.Channel == hosts.InSettings {
		agent.File.Effort = string(f.Levels[agent.Name])
		agent.File.HasEffort = agent.File.Effort != ""
		authors.Effort = string(f.TheirLevels[agent.Name])
	}
	agent.record.Authors = authors
	if agent.Origin == OursInstalled {
		return
	}
	agent.Agent = AgentOfFile(f.Host, agent.Name, agent.Path, authors)
	if agent.Origin == GSDCore {
		agent.Agent.Effort = "" // it is no layer of the cascade, or no config could change it back
	}
}
