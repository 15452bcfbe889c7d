package generator

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/hosts/live"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// pathFor gives the path, within the host's folder, of the agent file that we write for a name's file-name form.
func pathFor(host *hosts.Host, fileName string) string {
	if runtime.GOOS == "windows" && isDeviceName(fileName) {
		fileName = devicePrefix + fileName
	}
	return hosts.AgentsFolder + "/" + fileName + host.Suffix
}

// devicePrefix goes before a name that Windows keeps for a device, whatever its suffix.
const devicePrefix = "agent-"

func isDeviceName(fileName string) bool {
	stem, _, _ := strings.Cut(fileName, ".")
	isPort := len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && stem[3] >= '0' && stem[3] <= '9'
	return isPort || slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
}

// agentOf gives the agent of a whole file's entry, as its template described it.
func agentOf(entry store.Entry) resolver.Agent {
	return resolver.Agent{
		Name:     entry.Agent,
		FileName: templates.FileName(entry.Agent),
		Template: entry.Template,
		Format:   entry.TemplateFormat,
		Effort:   entry.TemplateEffort,
		Tier:     entry.TemplateTier,
		Model:    entry.TemplateModel,
	}
}

// nameOnHost gives the name that the host knows an entry's agent by.
func nameOnHost(entry store.Entry) string { return cmp.Or(entry.Name, entry.Agent) }

func isAdoption(entry store.Entry) bool { return entry.Kind == store.OneKey && entry.Agent != "" }

// owner tells the store what a host's entries look like.
type owner struct{ host *hosts.Host }

func (o owner) Host() resolver.Runtime { return o.host.ID }

// Check keeps a manifest that came with a cloned project from naming a file that is none of our business.
func (o owner) Check(file string, entry store.Entry) error {
	switch {
	case entry.Kind == store.WholeFile:
		return o.checkWholeFile(file, entry)
	case entry.Kind == store.OneKey && entry.Key == nil:
		return fmt.Errorf("the entry %.200q lacks its key", file)
	case isAdoption(entry) && o.host.Layout.Loads(file):
		return nil
	case entry.Kind == store.OneKey && entry.Agent == "" && file == o.host.Carrier.SettingsFile && entry.Program == "":
		return nil
	case entry.Program != "" && o.isOfTheExtension(file, entry.Kind):
		return nil
	}
	return fmt.Errorf("the entry %.200q is of no kind that belongs at that path", file)
}

func (o owner) checkWholeFile(file string, entry store.Entry) error {
	fileName := templates.FileName(entry.Agent)
	stem := strings.TrimSuffix(path.Base(file), o.host.Suffix)
	switch {
	case path.Dir(file) != hosts.AgentsFolder || !store.IsWithin(file) || !strings.HasSuffix(file, o.host.Suffix):
		return fmt.Errorf("the path %.200q leaves the agents folder, or is no agent file", file)
	case stem != fileName && (stem != devicePrefix+fileName || !isDeviceName(fileName)),
		fileName == "" || len(entry.SHA256) != 2*sha256.Size:
		return fmt.Errorf("the entry %.200q lacks its agent or its hash", file)
	case !isOneOf(entry.Effort, resolver.Levels()),
		!isOneOf(entry.TemplateEffort, resolver.Efforts()),
		!isOneOf(entry.TemplateTier, resolver.Tiers()):
		return fmt.Errorf("the entry %.200q has an unknown effort or tier", file)
	}
	return nil
}

func (o owner) isOfTheExtension(file string, kind store.Kind) bool {
	point, ok := live.PointOf(o.host)
	if !ok {
		return false
	}
	extension := point.Extension("")
	if _, isFile := extension.Files[file]; isFile {
		return kind == store.Extension
	}
	return kind == store.OneKey && slices.ContainsFunc(extension.Lists, func(l live.List) bool { return l.File == file })
}

func (o owner) Landed(last, next store.Entry, content string) bool {
	switch {
	case next.Kind != store.OneKey:
		return store.Hash([]byte(content)) == next.SHA256
	case !isAdoption(next):
		return listLanded(last, next, content)
	case o.host.Carrier.Channel != hosts.InFile:
		return true
	}
	file, err := o.host.Read(content)
	return err == nil && file.Effort == next.Key.Value
}

func isOneOf[T ~string](optional T, valid []T) bool {
	return optional == "" || slices.Contains(valid, optional)
}
