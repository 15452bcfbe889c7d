package entry

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"gsd-install/generator/decide"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// An AgentFile is the entry for an agent file that install generated. It records enough about the template for a sync
// to work out the agent's effort and model without reading the template again.
type AgentFile struct {
	SHA256 string `json:"sha256"`
	Agent  string `json:"agent"`
	// Name is the agent's name on the host. It is empty if that is the same as Agent.
	Name string `json:"name,omitempty"`

	// Effort, Pin and Fast are the level, the pinned model and the fast mode that were written.
	Effort resolver.Effort `json:"effort,omitempty"`
	Pin    resolver.Model  `json:"pinned_model,omitempty"`
	Fast   bool            `json:"fast_mode,omitempty"`

	// Model is the model from effort.agent_models, which is set in the file after it is rendered.
	Model Key `json:"model,omitzero"`
	// Displaced is what the next edit of the config may have to give back. An install or a sync clears it.
	Displaced decide.Displaced `json:"displaced,omitzero"`
	// Source is the name of the source that the template came from. It is empty in entries from older manifest formats.
	Source         string           `json:"source,omitempty"`
	Template       string           `json:"template,omitempty"`
	TemplateFormat resolver.Runtime `json:"template_format,omitempty"`
	TemplateEffort resolver.Effort  `json:"template_effort,omitempty"`
	TemplateTier   resolver.Tier    `json:"template_tier,omitempty"`
	TemplateModel  resolver.Model   `json:"template_model,omitempty"`
}

// PathFor returns the path at which an agent is installed, relative to the host's folder. fileName is the agent's name
// as templates.FileName returns it.
func PathFor(h *host.Host, fileName string) string {
	if runtime.GOOS == "windows" && isDeviceName(fileName) {
		fileName = devicePrefix + fileName
	}
	return host.AgentsFolder + "/" + fileName + h.Suffix
}

// devicePrefix is put before a file name that Windows reserves for a device. Such a name is reserved with any suffix.
const devicePrefix = "agent-"

func isDeviceName(fileName string) bool {
	stem, _, _ := strings.Cut(fileName, ".")
	isPort := len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && stem[3] >= '0' && stem[3] <= '9'
	return isPort || slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
}

// Spec returns the agent as its template described it.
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

// NameOnHost returns the name that the host knows the agent by.
func (a AgentFile) NameOnHost() string { return cmp.Or(a.Name, a.Agent) }

// IsApplied reports whether content is the file that the entry describes, apart from line ends.
func (a AgentFile) IsApplied(content []byte) bool { return Hash(content) == a.SHA256 }

// An Install is the input to AgentFile.Plan.
type Install struct {
	// Last is the manifest's current entry for the path, or nil.
	Last *AgentFile
	// Render writes the file into an empty buffer.
	Render func(*bytes.Buffer) error
	Force  Force
	// BackupContent returns what to save as the backup of a file. For an adopted agent, that is the file without our
	// keys.
	BackupContent func(content string) string
	// BelongsToGSDCore reports whether gsd-core's manifest lists the path.
	BelongsToGSDCore bool
}

// Plan returns the edit that installs the agent at the path of file. It implements the "if the agent is wanted" column
// of the table in docs/files.md.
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
	case install.Force == ForceWithBackup:
		return edit.withBackup(install.BackupContent(string(file.Content)))
	case install.Last != nil:
		edit.Reason = "was edited since it was installed; --force replaces it and keeps a backup"
	case install.BelongsToGSDCore:
		edit.Reason = "belongs to gsd-core; to set its effort and keep its prompt, run effort-sync instead"
	default:
		edit.Reason = "was not installed by gsd-install; --force replaces it and keeps a backup"
	}
	edit.Action = Conflict
	return edit
}

// PlanKeys returns the edit that sets only the effort and the chosen model, and the entry to record for it. If the user
// has edited the rest of the file, the entry keeps its old hash, so that the file still counts as edited.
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
	if !isAsWritten || !isEmptyOrOneOf(level, resolver.Levels()) { // only a person writes any other level
		return edit, a
	}
	a.SHA256 = Hash([]byte(synced))
	a.Effort = level
	if edit.Change != nil {
		edit.Change.MustSync = false // the file has none of the user's text, so install can write it again
	}
	return edit, a
}

// withKeys returns content with the level and the model set, and the record of the model key. It sets the model last,
// as an install does, so that a sync and an install produce the same bytes.
func (a AgentFile) withKeys(
	h *host.Host,
	content string,
	level resolver.Effort,
	model resolver.Model,
) (string, Key, error) {
	if a.Model.Value != "" {
		file, _ := h.Read(content) // if the file cannot be parsed, the edits below report it
		hasLevel := file.Effort == string(level) || !EffortKey.isInFile(h)
		hasModel := file.Model == model && a.Model.Value == string(model)
		if hasLevel && hasModel {
			return content, a.Model, nil
		}
		if ModelKey.hasValue(file, a.Model.Value) {
			restored, err := keyEditor{h, ModelKey}.restore(content, a.Model.Original, currentPosition)
			if err != nil {
				return "", Key{}, err
			}
			content = restored
		}
	}
	content, err := h.SetEffort(content, level)
	if err != nil {
		return "", Key{}, err
	}
	return WithModel(h, content, model)
}

// WithModel returns the content of an agent file with the model set, and a Key that records what the model replaced. If
// model is empty, it returns content unchanged.
func WithModel(h *host.Host, content string, model resolver.Model) (string, Key, error) {
	if model == "" {
		return content, Key{}, nil
	}
	content, keys, err := setKeys(h, content, map[KeyName]string{ModelKey: string(model)})
	key := keys[ModelKey]
	// Record only whether there was a line. restore finds its position again, and this way the entry does not change
	// when an edit moves the line.
	key.Original.Number = min(key.Original.Number, 1)
	return content, key, err
}

// differsOnlyInKeys reports whether the file is what we wrote, except for its effort or chosen model.
func (a AgentFile) differsOnlyInKeys(h *host.Host, file File) bool {
	restored, _, err := a.withKeys(h, string(file.Content), a.Effort, resolver.Model(a.Model.Value))
	return err == nil && a.IsApplied([]byte(restored))
}

// Original returns file with the model that it had before the chosen model was set.
func (a AgentFile) Original(file host.File) host.File {
	if a.Model.Value != "" && ModelKey.hasValue(file, a.Model.Value) {
		file.Model = resolver.Model(a.Model.Original.Value)
	}
	return file
}

// Revert returns the edit that removes an agent that is no longer wanted. It implements the last column of the table in
// docs/files.md.
func (a AgentFile) Revert(file File, force Force) Edit {
	switch {
	case !file.exists():
		return Edit{Action: Forget}
	case file.State.BlockedBy != "":
		return Leave(Keep, string(file.State.BlockedBy)+", so it is kept; remove it yourself if it is not needed")
	case len(file.Content) == 0 || a.IsApplied(file.Content):
		return file.remove()
	case force == ForceWithBackup:
		return file.remove().withBackup(string(file.Content))
	}
	return Leave(Keep, "was edited since it was installed, so it is kept; remove it yourself if it is not needed")
}

// check returns an error if we could not have written the entry for the path file.
func (a AgentFile) check(h *host.Host, file string) error {
	name, isInAgents := strings.CutPrefix(file, host.AgentsFolder+"/")
	stem, hasSuffix := strings.CutSuffix(name, h.Suffix)
	isDirectlyInAgents := isInAgents && !strings.Contains(name, "/") && store.IsLocalPath(name)
	if !isDirectlyInAgents || !hasSuffix {
		return fmt.Errorf("the path %.200q leaves the agents folder, or is no agent file", file)
	}

	fileName := templates.FileName(a.Agent)
	// The manifest may have been written on Windows, so the prefixed name is valid on every system.
	isNamedAfterAgent := stem == fileName || (isDeviceName(fileName) && stem == devicePrefix+fileName)
	if fileName == "" || !isNamedAfterAgent || len(a.SHA256) != 2*sha256.Size {
		return fmt.Errorf("the entry %.200q lacks its agent or its hash", file)
	}

	isTemplateEffortValid := a.TemplateEffort == resolver.Inherit || isEmptyOrLevel(a.TemplateEffort)
	if !isEmptyOrLevel(a.Effort) || !isTemplateEffortValid || !isEmptyOrOneOf(a.TemplateTier, resolver.Tiers()) {
		return fmt.Errorf("the entry %.200q has an unknown effort or tier", file)
	}
	return nil
}

func isEmptyOrLevel(effort resolver.Effort) bool {
	return effort == resolver.Ultra || isEmptyOrOneOf(effort, resolver.Levels())
}

func isEmptyOrOneOf[T ~string](value T, valid []T) bool {
	return value == "" || slices.Contains(valid, value)
}
