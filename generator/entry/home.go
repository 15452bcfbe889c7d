package entry

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// homePrefix starts a stored path that is relative to the home folder.
const homePrefix = "~/"

// WithHome returns a global folder's manifest with each path that was stored relative to the home folder made absolute.
// Encode stores every path under home in that way, so that the manifest works in a home folder with another path.
func (m Manifest) WithHome(home string) Manifest {
	m.home = home
	if home == "" || m.Format < currentFormat {
		return m
	}
	return m.withPaths(func(stored string, isNative bool) string {
		relative, isInHome := strings.CutPrefix(stored, homePrefix)
		switch {
		case !isInHome:
			return stored
		case isNative:
			return filepath.Join(home, filepath.FromSlash(relative))
		}
		return path.Join(filepath.ToSlash(home), relative)
	})
}

// relativeToHome returns the manifest as it is stored, with its format.
func (m Manifest) relativeToHome() Manifest {
	if m.home == "" {
		m.Format = max(m.Format, plainFormat) // it may have been read without a home folder
		return m
	}
	format := plainFormat
	home := strings.TrimSuffix(filepath.ToSlash(m.home), "/")
	m = m.withPaths(func(absolute string, _ bool) string {
		relative, isInHome := strings.CutPrefix(filepath.ToSlash(absolute), home+"/")
		if !isInHome && absolute != home || home == "" {
			return absolute
		}
		format = currentFormat
		if !isInHome {
			return homePrefix
		}
		return homePrefix + relative
	})
	m.Format = format
	return m
}

// withPaths returns a copy with convert applied to each path that is outside the host's folder. isNative is true for a
// path that has the system's separators, and false for one that has slashes.
func (m Manifest) withPaths(convert func(path string, isNative bool) string) Manifest {
	convertSource := func(source string) string {
		const scheme = "file://"
		if location, isURL := strings.CutPrefix(source, scheme); isURL {
			return scheme + convert(location, false)
		}
		return convert(source, false)
	}
	m = m.Clone()
	m.Sources = slices.Clone(m.Sources)
	for i := range m.Sources {
		m.Sources[i].Name = convertSource(m.Sources[i].Name)
	}
	for name, agent := range m.Agents {
		agent.Source = convertSource(agent.Source)
		agent.Template = convert(agent.Template, false)
		m.Agents[name] = agent
	}
	for name, file := range m.Extension {
		file.Program = convert(file.Program, true)
		m.Extension[name] = file
	}
	for name, list := range m.Lists {
		list.Program = convert(list.Program, true)
		m.Lists[name] = list
	}
	return m
}

// MovedFrom returns the manifest with each path under an earlier home folder moved to the one that WithHome gave it.
func (m Manifest) MovedFrom(earlier string) Manifest {
	home := m.home
	m.home = earlier
	return m.relativeToHome().WithHome(home)
}
