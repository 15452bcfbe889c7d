package codex

import (
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

// profilesIn returns the config that --profile adds, as a list that is empty without that flag.
func profilesIn(s host.Surroundings, args []string) (configs []configFile) {
	for _, name := range slices.Backward(host.FlagValues(args, "--profile", "-p")) {
		configs = append(configs, readConfigFile(s, filepath.Join(s.GlobalDir, name+".config.toml")))
	}
	return configs
}

// overridesIn returns the models and levels that --config sets, the strongest first. It leaves out a provider, because
// verify names its recorder in this way, and must get the answers that the user's own sessions get.
func overridesIn(args []string) (configs []configFile) {
	for _, override := range slices.Backward(host.FlagValues(args, "--config", "-c")) {
		key, value, _ := strings.Cut(override, "=")
		var config configFile
		if decodeTOML(override, &config) != nil {
			// Codex takes a value that is not TOML for a string.
			quoted := text.JSON(strings.Trim(strings.TrimSpace(value), `"'`))
			_ = decodeTOML(key+"="+string(quoted), &config) // an unreadable key sets nothing
		}
		configs = append(configs, configFile{Model: config.Model, Effort: config.Effort, Agents: config.Agents})
	}
	return configs
}
