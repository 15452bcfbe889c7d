package generator

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"gsd-install/templates"
)

func (f *folder) errOwnOutput(location string) error {
	return fmt.Errorf("%s: holds %s's own agents, which cannot be templates and output at once; "+
		"copy them elsewhere, name another --host, or use effort-sync --include", location, f.Host.Title)
}

// checkOutputNotInSource returns an error if the host's Markdown agents are inside the source at location, where a scan
// would read them as templates. Install would then overwrite its own templates, and uninstall would delete them.
func (f *folder) checkOutputNotInSource(location string) error {
	within, err := filepath.Rel(f.disk.RealPath(location), f.realAgentsDir)
	if err != nil {
		return nil //nolint:nilerr // without a relative path, the agents folder is not inside the source
	}
	// A scan skips hidden folders, and never goes up through "..".
	isScanned := within == "." || !strings.Contains("/"+filepath.ToSlash(within), "/.")
	if isScanned && strings.HasSuffix(f.Host.Suffix, ".md") {
		return f.errOwnOutput(location)
	}
	return nil
}

// checkNoTemplateIsOutput returns an error if a template is itself one of the host's agent files. It covers what
// checkOutputNotInSource cannot: templates that are links, and TOML templates. A folder of Markdown templates may
// receive TOML output, so TOML is checked file by file.
func (f *folder) checkNoTemplateIsOutput(set templates.Set) error {
	links := map[string]bool{}
	for _, link := range set.Links {
		links[link] = true
	}
	for _, t := range set.Templates {
		isTOML := strings.EqualFold(path.Ext(t.Path), ".toml")
		if !links[t.Path] && !isTOML {
			continue
		}
		location, isKnown := f.locate(t.Path)
		if !isKnown {
			continue
		}
		resolved := f.disk.RealPath(location)
		if filepath.Dir(resolved) == f.realAgentsDir && strings.HasSuffix(resolved, f.Host.Suffix) {
			return f.errOwnOutput(location)
		}
	}
	return nil
}
