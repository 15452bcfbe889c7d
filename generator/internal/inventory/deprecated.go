package inventory

import (
	"maps"
	"slices"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/resolver"
)

// These methods are for library users, who know the types by their aliases.

// Agents gives the agents that we installed in the target, sorted by file name.
func (t Target) Agents(disk store.Disk) ([]resolver.Agent, error) {
	f, err := Open(disk, t)
	if err != nil {
		return nil, err
	}
	agents := make([]resolver.Agent, 0, len(f.Manifest.Agents))
	for _, path := range slices.Sorted(maps.Keys(f.Manifest.Agents)) {
		agents = append(agents, f.Manifest.Agents[path].Subject())
	}
	return agents, nil
}

// Extension looks at the target's extension.
func (t Target) Extension(disk store.Disk) (Extension, error) {
	f, err := Open(disk, t)
	return f.Extension(), err
}

// Policy gives the part of the config that shapes the target's files.
func (t Target) Policy(config *resolver.Config, liveIsOn bool) *resolver.Config {
	host := decide.Host{Host: t.Host}
	if liveIsOn {
		host.Live = decide.LiveLoads
	}
	return decide.NewPolicy(config, host).ForFiles(decide.Agent{IsLocal: t.Project != ""})
}

// Wanted gives what a sync under the policy would leave in the file of an agent that it covers.
func (i Installed) Wanted(host *hosts.Host, policy *resolver.Config) hosts.Fit {
	facts, setUp := FactsOfFile(i, Target{}), decide.Host{Host: host}
	facts.Standing = max(facts.Standing, decide.Included)
	return decide.Decide(facts, decide.NewPolicy(policy, setUp), setUp, decide.File{}).Effort.Wanted
}
