package host

import (
	"encoding/json"

	"gsd-install/resolver"
)

// A Carrier describes where a host reads an agent's effort from.
type Carrier struct {
	// Channel is the kind of place.
	Channel Channel
	// Key is the key that has the effort. For InSettings, it is the dotted path of the list.
	Key string
	// SettingsFile is the name of the file that has that list, in the host's folder. It is used only for InSettings.
	SettingsFile string
	// NeedsModel reports whether the host ignores an agent's effort unless the agent also names a model.
	NeedsModel bool
	// Param and Propagation are only printed, by queries: the name of the effort parameter, and the value of
	// effort_propagation, such as "frontmatter".
	Param, Propagation string
}

// A Channel is a kind of place from which a host reads an agent's effort.
type Channel int

// The channels.
const (
	NoChannel  Channel = iota // the host takes no effort per agent
	InFile                    // a key in the agent's file
	InSettings                // items of a list in the host's settings
	InRequest                 // a parameter that the caller sends to an API
)

// FileKey returns the Carrier of a host that reads the effort from this key of the agent's file.
func FileKey(key string) Carrier {
	return Carrier{Channel: InFile, Key: key, Param: key, Propagation: "frontmatter"}
}

// An EffortList converts between levels and the items of the list that carries them in a host's settings.
type EffortList interface {
	// Items returns the items that set the named agent's level.
	Items(name string, level resolver.Effort) []json.RawMessage
	// Levels returns the level that the items give to each agent, by the agent's name.
	Levels(items []json.RawMessage) map[string]resolver.Effort
}

// SettingsItems returns the items to add to the host's settings for one agent. It returns nil if level is empty or the
// host has no EffortList.
func (h *Host) SettingsItems(name string, level resolver.Effort) []json.RawMessage {
	if h.EffortList == nil || level == "" {
		return nil
	}
	return h.EffortList.Items(name, level)
}

// SettingsLevels returns the level that the items give to each agent. It returns nil if the host has no EffortList.
func (h *Host) SettingsLevels(items []json.RawMessage) map[string]resolver.Effort {
	if h.EffortList == nil {
		return nil
	}
	return h.EffortList.Levels(items)
}
