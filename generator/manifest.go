package generator

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/templates"
)

const (
	manifestName   = "gsd-install.lock.json"
	manifestFormat = 1
	// pendingName is the next manifest, written before the files that it lists.
	// After a kill, it tells the next run which of those files are ours.
	pendingName     = ".gsd-install.pending"
	gsdManifestName = "gsd-file-manifest.json"
	agentsName      = "agents"
)

// A manifest is what we last wrote into one host folder.
type manifest struct {
	Format int              `json:"format"`
	Host   resolver.Runtime `json:"host"`
	recipe
	Files map[string]entry `json:"files"` // by "agents/NAME"
}

// A recipe is the remembered choice of templates.
type recipe struct {
	Templates   []string `json:"templates"` // relative to the project in a local install
	Exclude     []string `json:"exclude,omitempty"`
	SkipInvalid bool     `json:"skip_invalid,omitempty"`
}

// An entry is one file as we wrote it, and enough to resolve it again without its template.
type entry struct {
	SHA256         string          `json:"sha256"` // with LF line ends
	Agent          string          `json:"agent"`
	Effort         resolver.Effort `json:"effort,omitempty"`
	Pin            resolver.Model  `json:"pinned_model,omitempty"`
	Fast           bool            `json:"fast_mode,omitempty"`
	Template       string          `json:"template"`
	TemplateEffort resolver.Effort `json:"template_effort,omitempty"`
	TemplateTier   resolver.Tier   `json:"template_tier,omitempty"`
	TemplateModel  resolver.Model  `json:"template_model,omitempty"`
}

func (e entry) agent() resolver.Agent {
	return resolver.Agent{
		Name: e.Agent, FileName: templates.FileName(e.Agent),
		Template: e.Template, Effort: e.TemplateEffort, Tier: e.TemplateTier, Model: e.TemplateModel,
	}
}

func hash(content string) string { return hashBytes([]byte(content)) }

func hashBytes(content []byte) string {
	if crlf := []byte("\r\n"); bytes.Contains(content, crlf) {
		content = bytes.ReplaceAll(content, crlf, []byte("\n"))
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func keyOf(file string) string { return agentsName + "/" + file }

// fileOf gives the file that a manifest's key names, if it is one of the host's, directly in agents/.
func fileOf(host *hosts.Host, key string) (string, bool) {
	file, ok := strings.CutPrefix(key, agentsName+"/")
	return file, ok && filepath.IsLocal(file) && !strings.ContainsAny(file, "/\\\x00") && file[0] != '.' && strings.HasSuffix(file, host.Suffix)
}

func (m manifest) encode() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(m); err != nil {
		panic("generator: encoding a manifest of plain values: " + err.Error())
	}
	return text.String()
}

// clone gives a copy whose files can be changed.
func (m manifest) clone() manifest {
	files := make(map[string]entry, len(m.Files))
	maps.Copy(files, m.Files)
	m.Files = files
	return m
}

func decodeJSON[T any](content string, into *T) error {
	return json.Unmarshal([]byte(strings.TrimPrefix(content, "\ufeff")), into)
}

func decodeManifest(content string, host *hosts.Host) (manifest, error) {
	const wayOut = "restore it, or delete it and run install again, which takes back the files that nobody changed"
	var m manifest
	err := decodeJSON(content, &m)
	line := 0
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = 1 + strings.Count(content[:max(broken.Offset-1, 0)], "\n")
	}
	switch {
	case m.Format > manifestFormat:
		return m, fmt.Errorf("has format %d, and this gsd-install reads up to %d; upgrade gsd-install", m.Format, manifestFormat)
	case err == nil && m.Format == manifestFormat && m.Host != host.ID:
		return m, fmt.Errorf("belongs to the host %.40q, not %s; give each host a folder of its own", m.Host, host.ID)
	case err == nil:
		err = m.validate(host)
	}
	if err != nil {
		return m, templates.Problem{Line: line, Message: fmt.Sprintf("is damaged (%v); %s", err, wayOut)}
	}
	return m, nil
}

func (m manifest) validate(host *hosts.Host) error {
	if m.Format != manifestFormat || len(m.Templates) == 0 || m.Files == nil {
		return errors.New("it lacks its format, templates or files")
	}
	for _, key := range slices.Sorted(maps.Keys(m.Files)) {
		e := m.Files[key]
		file, inside := fileOf(host, key)
		switch {
		case !inside:
			return fmt.Errorf("the path %.200q leaves the agents folder, or is no agent file", key)
		case file != templates.FileName(e.Agent)+host.Suffix || len(e.SHA256) != 2*sha256.Size:
			return fmt.Errorf("the entry %.200q lacks its agent or its hash", key)
		case !isOneOf(e.Effort, resolver.Levels()) || !isOneOf(e.TemplateEffort, resolver.Efforts()) || !isOneOf(e.TemplateTier, resolver.Tiers()):
			return fmt.Errorf("the entry %.200q has an unknown effort or tier", key)
		}
	}
	return nil
}

func isOneOf[T ~string](optional T, valid []T) bool {
	return optional == "" || slices.Contains(valid, optional)
}
