package host

import (
	"path"
	"slices"
	"strings"

	"gsd-install/resolver"
)

const digits = "0123456789"

// ModelNames is a space-separated list of model names. It is a string so that the many commands that never look at it
// do not pay for splitting it.
type ModelNames string

// List returns the names.
func (m ModelNames) List() []resolver.Model {
	var names []resolver.Model
	for name := range strings.FieldsSeq(string(m)) {
		names = append(names, resolver.Model(name))
	}
	return names
}

// KnowsModel reports whether the host is known to accept the name, apart from a context size or a snapshot's date.
// A misspelled name matters, because no host falls back from a model that does not exist.
func KnowsModel(h *Host, name resolver.Model) bool {
	return slices.Contains(h.Models.Known.List(), trimModelSuffixes(name))
}

// IsModel reports whether sent, the model in a request, is the one that name asks for. A name without digits is
// treated as an alias, and matches every model whose name contains it.
func IsModel(h *Host, name, sent resolver.Model) bool {
	wanted, got := normalizeModel(name), normalizeModel(sent)
	if h.Models.ID != nil && normalizeModel(h.Models.ID(name)) == got {
		return true
	}
	if sent == "" {
		return false
	}
	if isAlias := !strings.ContainsAny(wanted, digits); isAlias {
		return strings.Contains(got, wanted)
	}
	return wanted == got
}

// normalizeModel removes the differences between spellings of one model: the suffixes, the provider's prefix, the
// letter case, and dots in place of dashes.
func normalizeModel(model resolver.Model) string {
	name := path.Base(string(trimModelSuffixes(model)))
	return strings.ReplaceAll(strings.ToLower(name), ".", "-")
}

// trimModelSuffixes removes a context size, such as "[1m]", and a snapshot's date, such as "-20250514" or "@20250514".
func trimModelSuffixes(model resolver.Model) resolver.Model {
	const dateDigits = 8
	name, _, _ := strings.Cut(string(model), "[")
	separator := strings.LastIndexAny(name, "-@")
	if separator < 0 {
		return resolver.Model(name)
	}
	suffix := name[separator+1:]
	if isDate := len(suffix) == dateDigits && strings.Trim(suffix, digits) == ""; isDate {
		name = name[:separator]
	}
	return resolver.Model(name)
}
