package generator

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/internal/parallel"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// An Origin is where an agent came from.
type Origin string

// The origins. The last two have no file in a host's agents folder.
const (
	OursInstalled Origin = "installed"
	GSDCore       Origin = "gsd-core"
	HandWritten   Origin = "hand-written"
	Plugin        Origin = "plugin"
	BuiltIn       Origin = "built-in"
)

// Origins gives every origin.
func Origins() []Origin { return []Origin{OursInstalled, GSDCore, HandWritten, Plugin, BuiltIn} }

// An Installed is an agent file that lies in a host's folder, and what the config wants of it.
type Installed struct {
	Agent resolver.Agent
	// Name is what the host calls the agent.
	Name     string
	Origin   Origin
	Adopted  bool
	Path     string
	Relative string // slash-separated, within the host's folder
	// Content and Want are filled in by Survey, and not by Look.
	Content string
	Want    hosts.Fit
	// File has the agent's effort even where that travels in the host's settings.
	File hosts.File
	// Problem is why the file cannot be read. For a missing one it is ErrMissing.
	Problem error
	// Dropped is why the host will not load a file that can be read.
	Dropped string

	found store.Found
	entry store.Entry
	// isUnedited says that the file is as we wrote it.
	isUnedited bool
	// ownEffort is what the author of a hand-written agent gave it, as written.
	ownEffort string
}

// ErrMissing is the problem of a file that our manifest lists, and that is gone or empty.
var ErrMissing = errors.New("is missing or empty; install writes it again")

// IsManaged says that a sync covers the agent unasked.
func (i Installed) IsManaged() bool {
	return i.Origin == OursInstalled || i.Origin == GSDCore || i.Adopted
}

// IsTwin says that the file is gsd-core's shorter copy of another, which is synced and not counted.
func (i Installed) IsTwin() bool {
	return i.Origin == GSDCore && strings.Contains(path.Base(i.Relative), ".compact.")
}

// IsNamed says that a user who gives this name means the agent.
func (i Installed) IsNamed(name string) bool {
	name = norm.NFC.String(name)
	return name == norm.NFC.String(i.Name) || name == norm.NFC.String(i.Agent.Name) || name == i.Agent.FileName
}

// Wanted gives what a sync under the policy would leave in the file of an agent that it covers.
func (i Installed) Wanted(host *hosts.Host, policy *resolver.Config) hosts.Fit {
	model := i.File.Model
	switch i.Origin {
	case HandWritten:
		fit, _ := i.adoptedFit(host, policy)
		return fit
	case OursInstalled:
		model = cmp.Or(host.Setup(policy, i.Agent).Pin, model)
	default:
	}
	return host.Fit(policy, policy.Effort(i.Agent).Value, model)
}

// Survey reads the files in our manifest, those in gsd-core's, and hand-written
// ones whose file or agent name fits a glob in include.
func Survey(disk Disk, config *resolver.Config, target Target, include []string) ([]Installed, error) {
	f, err := openFolder(store.Disk(disk), target)
	if err != nil {
		return nil, err
	}
	agents, err := f.survey()
	agents = slices.DeleteFunc(agents, func(agent Installed) bool {
		return !agent.IsManaged() && !slices.ContainsFunc(include, agent.Fits)
	})
	policy := f.policy(config)
	for i := range agents {
		agents[i].Want = agents[i].Wanted(f.Host, policy)
		if parsed, err := f.Host.Read(agents[i].Content); err == nil {
			agents[i].File.Prompt = parsed.Prompt
		}
	}
	return agents, err
}

// survey reads every agent file of the folder with its content, in the order of their paths.
func (f *folder) survey() ([]Installed, error) {
	r, err := f.reader()
	if err != nil {
		return nil, err
	}
	paths, err := agentFiles(f.disk, f.Target)
	if err != nil {
		return nil, err
	}
	for relative, entry := range f.entries() {
		if entry.Agent != "" {
			paths = append(paths, relative)
		}
	}
	slices.Sort(paths)
	return r.readAll(slices.Compact(paths), true)
}

// An agentReader reads the agent files of one folder. Every question about an agent comes down to its read.
type agentReader struct {
	Target
	disk     store.Disk
	entry    func(relative string) (store.Entry, bool)
	gsdCores map[string]bool
	settings effortSettings
}

func newAgentReader(disk store.Disk, target Target, entry func(string) (store.Entry, bool)) (*agentReader, error) {
	gsdCores, err := gsdCoreFiles(disk, target)
	ours, _ := entry(target.Host.Carrier.SettingsFile)
	return &agentReader{target, disk, entry, gsdCores, readEffortSettings(disk, target, ours)}, err
}

func (f *folder) reader() (*agentReader, error) {
	if f.agentReader != nil {
		return f.agentReader, nil
	}
	reader, err := newAgentReader(f.disk, f.Target, func(relative string) (store.Entry, bool) {
		entry, listed := f.entries()[relative]
		return entry, listed
	})
	if err == nil {
		f.agentReader = reader
	}
	return reader, err
}

func (r *agentReader) readAll(paths []string, keepsContent bool) ([]Installed, error) {
	agents := make([]Installed, len(paths))
	err := parallel.With(len(paths), func(i int, buffer *bytes.Buffer) (err error) {
		agents[i], err = r.read(paths[i], keepsContent, buffer)
		return err
	})
	return agents, err
}

// read fails only for a caller that keeps the content in order to write it. Otherwise a failure is the agent's Problem.
func (r *agentReader) read(relative string, keepsContent bool, buffer *bytes.Buffer) (Installed, error) {
	agent := r.identify(relative)
	var err error
	agent.found, err = r.disk.Look(agent.Path, buffer)
	if err != nil && keepsContent && (agent.IsManaged() || !errors.Is(err, fs.ErrPermission)) {
		return agent, err
	}
	if keepsContent {
		agent.Content = buffer.String()
	}
	switch {
	case err != nil:
		agent.Problem = fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	case agent.found.Info == nil || agent.Origin == OursInstalled && agent.found.Readable && buffer.Len() == 0:
		agent.Problem = ErrMissing
	case !agent.found.Readable:
		agent.Problem = fmt.Errorf("%s, and cannot be read", agent.found.Obstacle)
	case agent.Origin == OursInstalled && store.Hash(buffer.Bytes()) == agent.entry.SHA256:
		agent.isUnedited = true
		agent.File = r.fileAsWritten(agent.entry)
	default:
		agent.File, agent.Problem = r.Host.Read(buffer.String())
		agent.File = agent.File.Detached()
	}
	r.describe(&agent)
	return agent, nil
}

// identify gives what is known of a file without opening it.
func (r *agentReader) identify(relative string) Installed {
	agent := Installed{Origin: HandWritten, Relative: relative, Path: filepath.Join(r.Dir, filepath.FromSlash(relative))}
	switch entry, listed := r.entry(relative); {
	case listed && entry.Kind == store.WholeFile:
		agent.Origin = OursInstalled
		agent.entry = entry
	case r.gsdCores[relative]:
		agent.Origin = GSDCore
	case listed && isAdoption(entry):
		agent.Adopted = true
		agent.entry = entry
	}
	return agent
}

// fileAsWritten spares an unedited file its parsing.
func (r *agentReader) fileAsWritten(entry store.Entry) hosts.File {
	return hosts.File{
		Name:      nameOnHost(entry),
		Described: true,
		Model:     cmp.Or(entry.Pin, r.Host.OwnModel(agentOf(entry))),
		Effort:    string(entry.Effort),
		HasEffort: entry.Effort != "",
	}
}

// describe fills in the agent's name, and what the cascade needs.
func (r *agentReader) describe(agent *Installed) {
	agent.Name, agent.Dropped = r.Host.NameOf(agent.File, agent.Relative)
	if agent.Problem != nil {
		agent.Name = cmp.Or(nameOnHost(agent.entry), agent.Name)
		agent.Dropped = ""
	}
	agent.ownEffort = agent.File.Effort
	if agent.isAsWeLeftIt() {
		agent.ownEffort = agent.entry.Key.Earlier.Value
	}
	if r.Host.Carrier.Channel == hosts.InSettings {
		agent.File.Effort = string(r.settings.levels[agent.Name])
		agent.File.HasEffort = agent.File.Effort != ""
		agent.ownEffort = string(r.settings.theirs[agent.Name])
	}
	if agent.Origin == OursInstalled {
		agent.Agent = agentOf(agent.entry)
		return
	}
	agent.Agent = AgentOfFile(r.Host, agent.Name, agent.Path, agent.File)
	// The effort in a file of gsd-core's is no layer of the cascade, or no config could change it back.
	agent.Agent.Effort = ""
	if agent.Origin == HandWritten && agent.ownEffort != "" {
		agent.Agent.Effort, _ = resolver.ParseEffort(agent.ownEffort) // any other word is no layer
	}
}

// AgentOfFile gives the agent of a file that we did not write, and that so stands for its own template.
func AgentOfFile(host *hosts.Host, name, path string, file hosts.File) resolver.Agent {
	agent := resolver.Agent{
		Name:     name,
		FileName: templates.FileName(name),
		Template: path,
		Format:   host.ID,
		Model:    file.Model,
	}
	if file.Tier != "" {
		agent.Tier, _ = resolver.ParseWord(file.Tier, resolver.Tiers()) // any other word is no tier
	}
	if file.Effort != "" {
		agent.Effort, _ = resolver.ParseEffort(file.Effort) // nor a level
	}
	return agent
}
