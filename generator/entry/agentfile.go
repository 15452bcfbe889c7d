package entry

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// An AgentFile is an agent that we wrote whole, and enough to resolve it again without its template.
type AgentFile struct {
	SHA256 string `json:"sha256"`
	Agent  string `json:"agent"`
	// Name is the agent's name on the host, where that is another.
	Name string `json:"name,omitempty"`

	Effort resolver.Effort `json:"effort,omitempty"`
	Pin    resolver.Model  `json:"pinned_model,omitempty"`
	Fast   bool            `json:"fast_mode,omitempty"`

	// Model is the one of effort.agent_models, which is set over the rendered file.
	Model Key `json:"model,omitzero"`
	// Source is the Name of the source that gave the template. An entry of an earlier format has none.
	Source         string           `json:"source,omitempty"`
	Template       string           `json:"template,omitempty"`
	TemplateFormat resolver.Runtime `json:"template_format,omitempty"`
	TemplateEffort resolver.Effort  `json:"template_effort,omitempty"`
	TemplateTier   resolver.Tier    `json:"template_tier,omitempty"`
	TemplateModel  resolver.Model   `json:"template_model,omitempty"`
}

// PathFor gives the path, within the host's folder, of the agent file that we write for a name's file-name form.
func PathFor(h *host.Host, fileName string) string {
	if runtime.GOOS == "windows" && isDeviceName(fileName) {
		fileName = devicePrefix + fileName
	}
	return host.AgentsFolder + "/" + fileName + h.Suffix
}

// devicePrefix goes before a name that Windows keeps for a device, whatever its suffix.
const devicePrefix = "agent-"

func isDeviceName(fileName string) bool {
	stem, _, _ := strings.Cut(fileName, ".")
	isPort := len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && stem[3] >= '0' && stem[3] <= '9'
	return isPort || slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
}

// Spec gives the agent as its template described it.
func (a AgentFile) Spec() resolver.Agent {
	return resolver.Agent{
		Name:     a.Agent,
		FileName: templates.FileName(a.Agent),
		Template: a.Template,
		Format:   a.TemplateFormat,
		Effort:   a.TemplateEffort,
		Tier:     a.TemplateTier,
		Model:    a.TemplateModel,
	}
}

// NameOnHost gives the name that the host knows the agent by.
func (a AgentFile) NameOnHost() string { return cmp.Or(a.Name, a.Agent) }

// IsApplied says that a file is the one that the entry describes, line ends aside.
func (a AgentFile) IsApplied(content []byte) bool { return Hash(content) == a.SHA256 }

// An Install is what writing an AgentFile needs to know.
type Install struct {
	// Last is the entry that the path has now, if it has one.
	Last *AgentFile
	// Render writes the file into an empty buffer.
	Render func(*bytes.Buffer) error
	Force  Force
	// AsItsAuthorLeftIt gives what a backup should hold of a file that may have been adopted.
	AsItsAuthorLeftIt func(content string) string
	IsGSDCores        bool
}

// Plan is the "still wanted" half of the table of files on disk.
func (a AgentFile) Plan(file File, install Install) Edit {
	switch {
	case file.State.Readable && a.IsApplied(file.Content):
		return unchanged()
	case file.State.BlockedBy != "":
		return Leave(Conflict,
			string(file.State.BlockedBy)+", which is never replaced; move it away, or leave the agent out with --exclude")
	}
	edit := Edit{Action: Update, Change: &store.Change{Path: file.Path, Current: file.State, Content: install.Render}}
	switch {
	case len(file.Content) == 0: // absent, or emptied by a power cut
		edit.Action = Create
		return edit
	case install.Last != nil && install.Last.IsApplied(file.Content):
		return edit
	case install.Force == BackUpTheirs:
		return edit.backingUp(install.AsItsAuthorLeftIt(string(file.Content)))
	case install.Last != nil:
		edit.Reason = "was edited since it was installed; --force replaces it and keeps a backup"
	case install.IsGSDCores:
		edit.Reason = "belongs to gsd-core; to set its effort and keep its prompt, run effort-sync instead"
	default:
		edit.Reason = "was not installed by gsd-install; --force replaces it and keeps a backup"
	}
	edit.Action = Conflict
	return edit
}

// PlanKeys sets the effort and the chosen model alone, and gives the entry to record. A file that holds text of the
// user's keeps its old hash, and so stays an edited one.
func (a AgentFile) PlanKeys(
	h *host.Host,
	file File,
	level resolver.Effort,
	model resolver.Model,
) (Edit, AgentFile) {
	synced, key, err := a.withKeys(h, string(file.Content), level, model)
	edit := file.rewrite(synced, err)
	if edit.Action == Conflict {
		return edit, a
	}
	isAsWritten := a.IsApplied(file.Content) || a.differsOnlyInKeys(h, file)
	a.Model = key
	if !isAsWritten {
		return edit, a
	}
	a.SHA256 = Hash([]byte(synced))
	a.Effort = level
	if edit.Change != nil {
		edit.Change.MustSync = false
	}
	return edit, a
}

// withKeys sets the model last, as an install does, so that both give the same bytes.
func (a AgentFile) withKeys(
	h *host.Host,
	content string,
	level resolver.Effort,
	model resolver.Model,
) (string, Key, error) {
	var err error
	if a.Model.Value != "" {
		file, _ := h.Read(content) // the edit below reports one that cannot be read
		hasLevel := file.Effort == string(level) || !EffortKey.isInFile(h)
		if file.Model == model && a.Model.Value == string(model) && hasLevel {
			return content, a.Model, nil
		}
		if ModelKey.has(file, a.Model.Value) {
			content, err = editor{h, ModelKey}.restore(content, a.Model.Original, presentPlace)
		}
	}
	if err == nil {
		content, err = h.SetEffort(content, level)
	}
	if err != nil {
		return "", Key{}, err
	}
	return WithModel(h, content, model)
}

// WithModel sets a chosen model in an agent's file, and gives what it took the place of. For none it changes nothing.
func WithModel(h *host.Host, content string, model resolver.Model) (string, Key, error) {
	if model == "" {
		return content, Key{}, nil
	}
	content, keys, err := setKeys(h, content, map[KeyName]string{ModelKey: string(model)})
	key := keys[ModelKey]
	// The line is found again, so the entry is the same after any edit.
	key.Original.Number = min(key.Original.Number, 1)
	return content, key, err
}

func (a AgentFile) differsOnlyInKeys(h *host.Host, file File) bool {
	restored, _, err := a.withKeys(h, string(file.Content), a.Effort, resolver.Model(a.Model.Value))
	return err == nil && a.IsApplied([]byte(restored))
}

// Original gives the file's values without the chosen model.
func (a AgentFile) Original(file host.File) host.File {
	if a.Model.Value != "" && ModelKey.has(file, a.Model.Value) {
		file.Model = resolver.Model(a.Model.Original.Value)
	}
	return file
}

// Revert is the "no longer wanted" half of the table of files on disk.
func (a AgentFile) Revert(file File, force Force) Edit {
	switch {
	case !file.exists():
		return Edit{Action: Forget}
	case file.State.BlockedBy != "":
		return Leave(Keep, string(file.State.BlockedBy)+", so it is kept; remove it yourself if it is not needed")
	case len(file.Content) == 0 || a.IsApplied(file.Content):
		return file.remove()
	case force == BackUpTheirs:
		return file.remove().backingUp(string(file.Content))
	}
	return Leave(Keep, "was edited since it was installed, so it is kept; remove it yourself if it is not needed")
}

func (a AgentFile) check(h *host.Host, file string) error {
	fileName := templates.FileName(a.Agent)
	name, isInAgents := strings.CutPrefix(file, host.AgentsFolder+"/")
	stem, hasSuffix := strings.CutSuffix(name, h.Suffix)
	switch {
	case !isInAgents || !hasSuffix || strings.Contains(name, "/") || !store.IsWithin(name):
		return fmt.Errorf("the path %.200q leaves the agents folder, or is no agent file", file)
	case stem != fileName && (stem != devicePrefix+fileName || !isDeviceName(fileName)),
		fileName == "" || len(a.SHA256) != 2*sha256.Size:
		return fmt.Errorf("the entry %.200q lacks its agent or its hash", file)
	case !isOneOf(a.Effort, resolver.Levels()),
		!isOneOf(a.TemplateEffort, resolver.Levels()) && a.TemplateEffort != resolver.Inherit,
		!isOneOf(a.TemplateTier, resolver.Tiers()):
		return fmt.Errorf("the entry %.200q has an unknown effort or tier", file)
	}
	return nil
}

func isOneOf[T ~string](optional T, valid []T) bool {
	return optional == "" || slices.Contains(valid, optional)
}
