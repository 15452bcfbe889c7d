package claude

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// currentModels lists the models that Claude Code knows. Within a family, the newest is last.
const currentModels host.ModelNames = `claude-fable-5 claude-fable-5-1 claude-fable-5-2
	claude-haiku-4-5 claude-haiku-5-5
	claude-opus-4-5 claude-opus-4-6 claude-opus-4-7 claude-opus-4-8 claude-opus-5 claude-opus-5-5 claude-opus-5-6
	claude-sonnet-4-5 claude-sonnet-4-6 claude-sonnet-5 claude-sonnet-5-5 claude-sonnet-5-6`

// withoutEffort has globs for the models that are sent no effort.
const withoutEffort = "claude-sonnet-4-5* claude-haiku-4-5* claude-sonnet-4 claude-3-*"

// Models returns the models that Claude Code knows, and the levels that it sends to each.
func Models() host.Models {
	return host.Models{
		DefaultLadder: resolver.Span(resolver.Low, resolver.Max),
		Sends: []host.ModelRule{
			host.Rule(
				"claude-opus-4-6* claude-sonnet-4-6*",
				resolver.Ladder{resolver.Low, resolver.Medium, resolver.High, resolver.Max},
			),
			host.Rule("claude-opus-4-5*", resolver.Span(resolver.Low, resolver.High)),
			host.Rule(withoutEffort, nil),
		},
		Known:         "haiku sonnet opus fable best inherit " + currentModels,
		Knows:         knowsModel,
		ID:            modelID,
		ReadLevel:     readLevel,
		IgnoresOthers: true,
		Usual:         modelID("opus"),
	}
}

// modelID returns the host.ModelID of a name or, for an alias, of the model that it means on Anthropic's own API.
func modelID(model resolver.Model) resolver.Model {
	id := host.ModelID(model)
	switch id {
	case "opus", "best", "default":
		return "claude-opus-5-6"
	case "sonnet", "opusplan":
		return "claude-sonnet-5-6"
	case "haiku":
		return "claude-haiku-5-5"
	case "fable":
		return "claude-fable-5-2"
	}
	return id
}

// readLevel reads an effort in any letter case. Claude Code takes med for medium, and a whole number for a setting that
// it does not send as a level.
func readLevel(written string) resolver.Effort {
	word := strings.ToLower(written)
	if _, err := strconv.Atoi(word); err == nil {
		return host.NoLevel
	}
	if word == "med" {
		return resolver.Medium
	}
	return resolver.Effort(word)
}

// knowsModel reports whether the name is an alias, or a current model as Anthropic or one of the clouds spells it.
func knowsModel(name resolver.Model) bool {
	_, size, hasSize := strings.Cut(string(name), "[")
	if hasSize && size != "1m]" {
		return false
	}
	return !host.NamesProvider(name) && slices.Contains(Models().Known.List(), host.ParseModel(name).Name)
}

// recognize returns the current model that Claude Code takes a name for, or "" if there is none. It allows any word
// after the version, as a deployment's name may have.
func recognize(model resolver.Model) resolver.Model {
	id := string(modelID(model)) + "-"
	for known := range strings.FieldsSeq(string(currentModels)) {
		rest, isPrefix := strings.CutPrefix(id, known+"-")
		if isPrefix && (rest == "" || !unicode.IsDigit(rune(rest[0]))) {
			return resolver.Model(known)
		}
	}
	return ""
}

// IsAnthropicModel reports whether the name is one of Anthropic's models, or an alias for one.
func IsAnthropicModel(model resolver.Model) bool {
	return model.IsAlias() || strings.Contains(strings.ToLower(string(model)), "claude")
}

// isOtherVendorModel reports whether the name is another vendor's model, or a display name with spaces, such as a model
// picker shows.
func isOtherVendorModel(model resolver.Model) bool {
	return host.MatchesModel([]string{"* *", "gpt-*", "o[1-9]", "o[1-9]-*", "gemini-*", "grok-*"}, model)
}

func acceptsModel(model resolver.Model) bool {
	return IsAnthropicModel(model) && !host.NamesProvider(model) || model.IsInherit() || host.IsARN(model)
}

func maySend(model resolver.Model) bool { return !isOtherVendorModel(model) }

// dropsModel reports whether a template's model must be left out of the file. Claude Code would send any name
// unchanged, and a template that was converted by hand often still names another vendor's model.
func dropsModel(agent resolver.Agent) bool {
	return agent.Format == "" && isOtherVendorModel(agent.Model)
}

// familyOf returns "opus", "sonnet", "haiku" or "fable". It returns "" for any other model.
func familyOf(model resolver.Model) string {
	for _, family := range []string{"opus", "sonnet", "haiku", "fable"} {
		if strings.Contains(string(modelID(model)), family) {
			return family
		}
	}
	return ""
}

// defaultLevel returns the level that a model runs at when nothing sets one. It returns "" for a model whose default
// has not been measured.
func defaultLevel(id resolver.Model) resolver.Effort {
	switch id {
	case "claude-opus-5-6",
		"claude-opus-5-5",
		"claude-sonnet-5-6",
		"claude-sonnet-5-5",
		"claude-haiku-5-5",
		"claude-fable-5-2":
		return resolver.Medium
	case "claude-opus-5",
		"claude-opus-4-8",
		"claude-opus-4-6",
		"claude-opus-4-5",
		"claude-sonnet-5",
		"claude-sonnet-4-6",
		"claude-fable-5":
		return resolver.High
	case "claude-opus-4-7":
		return resolver.XHigh
	}
	return ""
}

// followsUserEffortLevel reports whether effortLevel in the user's own settings file applies to the model. It does not
// apply to the newest models, which are the ones that default to medium.
func followsUserEffortLevel(id resolver.Model) bool { return defaultLevel(id) != resolver.Medium }
