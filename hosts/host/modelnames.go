package host

import (
	"slices"
	"strings"
	"time"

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

// A Spelling is a model's name, taken apart.
type Spelling struct {
	// Provider is all that comes before the last slash, as in openrouter/anthropic.
	Provider string
	// Region is the region of a Bedrock profile, such as "us" or "global".
	Region string
	// Name is the rest, without a vendor's prefix, a date, a revision or a context size. It keeps its letter case and
	// its dots.
	Name resolver.Model
}

// ParseModel takes a model's name apart.
func ParseModel(model resolver.Model) Spelling {
	var spelling Spelling
	name, _, _ := strings.Cut(strings.TrimSpace(string(model)), "[")
	if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
		spelling.Provider = name[:slash]
		name = name[slash+1:]
	}
	var prefixes []string
	for {
		prefix, rest, hasDot := strings.Cut(name, ".")
		isVersion := strings.ContainsAny(prefix, digits) || rest == "" || isNumber(rest[:1])
		if !hasDot || isVersion {
			break
		}
		prefixes = append(prefixes, prefix)
		name = rest
	}
	if len(prefixes) > 1 {
		spelling.Region = strings.ToLower(prefixes[0])
	}
	name, _, _ = strings.Cut(name, "@")
	spelling.Name = resolver.Model(trimDate(trimRevision(name)))
	return spelling
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, digits) == "" }

// trimRevision removes the revision that ends a name on Bedrock, such as -v1:0. Without the colon it is a revision only
// after one of Anthropic's names, since other vendors write a model's own version in that way.
func trimRevision(name string) string {
	dash := strings.LastIndexByte(name, '-')
	last, hasV := strings.CutPrefix(strings.ToLower(name[dash+1:]), "v")
	major, minor, hasColon := strings.Cut(last, ":")
	isRevision := hasColon && isNumber(minor) ||
		!hasColon && hasV && strings.Contains(strings.ToLower(name), anthropicPrefix)
	if dash < 0 || !isRevision || !isNumber(major) {
		return name
	}
	return name[:dash]
}

// trimDate removes the date of a snapshot, such as -20250514 or -2025-05-14.
func trimDate(name string) string {
	for _, layout := range []string{"-20060102", "-2006-01-02"} {
		at := len(name) - len(layout)
		if at <= 0 || !strings.HasPrefix(name[at:], "-20") {
			continue
		}
		if _, err := time.Parse(layout, name[at:]); err == nil {
			return name[:at]
		}
	}
	return name
}

// anthropicPrefix starts the name of each of Anthropic's models.
const anthropicPrefix = "claude-"

// ModelID returns the one form that all spellings of a model share: its Spelling.Name, in lower case and with dashes
// for dots. Levels, prices and comparisons all go by it. It does not resolve an alias, which only a host can.
func ModelID(model resolver.Model) resolver.Model {
	id := strings.ReplaceAll(strings.ToLower(string(ParseModel(model).Name)), ".", "-")
	if at := strings.Index(id, anthropicPrefix); at >= 0 {
		id = strings.TrimSuffix(id[at:], "-0") // a gateway may put its own word in front
	}
	return resolver.Model(id)
}

// PricedID returns the ModelID of a name, and also undoes what resellers do to Anthropic's names: a route after a
// colon, "-latest", and the version before the family. Claude Code itself does not take those for the same model.
func PricedID(name resolver.Model) resolver.Model {
	id := string(ModelID(name))
	if !strings.HasPrefix(id, anthropicPrefix) {
		return resolver.Model(id)
	}
	id, _, _ = strings.Cut(id, ":")
	words := strings.Split(strings.TrimSuffix(id, "-latest"), "-")
	isFamily := func(word string) bool { return resolver.Model(word).IsAlias() }
	if at := slices.IndexFunc(words, isFamily); at > 1 {
		words = slices.Concat(words[:1], words[at:at+1], words[1:at], words[at+1:])
	}
	return resolver.Model(strings.Join(words, "-"))
}

// IsARN reports whether the model is named by the address of a resource on Bedrock.
func IsARN(model resolver.Model) bool { return strings.HasPrefix(string(model), "arn:") }

// NamesProvider reports whether the model has the form provider/id, which a vendor's own API does not take.
func NamesProvider(model resolver.Model) bool {
	return ParseModel(model).Provider != "" && !IsARN(model)
}

// KnowsModel reports whether the host is known to accept the name as it is spelled. A misspelled name matters, because
// no host falls back from a model that does not exist.
func KnowsModel(h *Host, name resolver.Model) bool {
	if h.Models.Knows != nil {
		return h.Models.Knows(name)
	}
	return slices.Contains(h.Models.Known.List(), resolver.Model(trimDate(string(name))))
}

// IsModel reports whether sent, the model in a request, is the one that name asks for. A name without digits is
// treated as an alias, and matches every model that has it as a word of its name.
func IsModel(h *Host, name, sent resolver.Model) bool {
	wanted, got := ModelID(name), ModelID(sent)
	if wanted == "" || got == "" {
		return false
	}
	if h.Models.ID != nil && ModelID(h.Models.ID(name)) == got {
		return true
	}
	if isAlias := !strings.ContainsAny(string(wanted), digits); isAlias {
		return strings.Contains(string("-"+got+"-"), string("-"+wanted+"-"))
	}
	return wanted == got
}
