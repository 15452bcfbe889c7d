package hosts

import "gsd-install/resolver"

// api is the runtime of a caller that sends its own requests to Anthropic's API.
func api() *Host {
	return define(Host{
		ID:      resolver.API,
		Title:   "the API",
		Carrier: Carrier{Channel: InRequest, Key: claudeParam, Param: claudeParam, Propagation: "api"},
		format:  noFiles{},
		models:  modelFacts{ladder: claudeModels().ladder},
		dialect: apiDialect{},
	})
}

type apiDialect struct{ basic }

func (apiDialect) fastKey() string                 { return "speed" }
func (apiDialect) hasFastMode(resolver.Model) bool { return true }
