package host

import (
	"path"
	"slices"
	"strings"

	"gsd-install/resolver"
)

// ModelNames is a list with spaces between its names. It is split only when it is needed, which is seldom.
type ModelNames string

// List gives the names.
func (m ModelNames) List() []resolver.Model {
	var names []resolver.Model
	for name := range strings.FieldsSeq(string(m)) {
		names = append(names, resolver.Model(name))
	}
	return names
}

// undated takes off the mark of a context size, and the date of a snapshot.
func undated(model resolver.Model) resolver.Model {
	name, _, _ := strings.Cut(string(model), "[")
	const dateDigits = 8
	at := strings.LastIndexAny(name, "-@")
	if date := name[at+1:]; at >= 0 && len(date) == dateDigits && strings.Trim(date, "0123456789") == "" {
		name = name[:at]
	}
	return resolver.Model(name)
}

// KnowsModel says that the host is known to take the name. No host falls back from a model that does not exist.
func KnowsModel(h *Host, name resolver.Model) bool {
	return slices.Contains(h.Models.Known.List(), undated(name))
}

// IsModel says that a request's model is the one that a name asks for. An alias asks for any of its family.
func IsModel(h *Host, name, sent resolver.Model) bool {
	plain := func(model resolver.Model) string {
		return strings.ReplaceAll(strings.ToLower(path.Base(string(undated(model)))), ".", "-")
	}
	if id := h.Models.ID; id != nil && plain(id(name)) == plain(sent) {
		return true
	}
	isAlias := !strings.ContainsAny(plain(name), "0123456789")
	return sent != "" && (plain(name) == plain(sent) || isAlias && strings.Contains(plain(sent), plain(name)))
}

// ModelBlockedBy returns the setting that keeps a spawn from running on the model that it names, if there is one.
func (s Settings) ModelBlockedBy(spawn Spawn) resolver.Source {
	if s.BlocksModel != nil {
		return s.BlocksModel(spawn)
	}
	if chosen := s.Rules.Model(spawn); chosen.Value != spawn.Model {
		return chosen.Source
	}
	return resolver.Source{}
}

// Refuses says that the host would not start the spawn, because its model lacks its level.
func Refuses(h *Host, spawn Spawn) bool {
	strict := h.Models.Strict
	return strict != nil && spawn.Effort != "" && strict(spawn.Effort, spawn.Model) == ""
}
