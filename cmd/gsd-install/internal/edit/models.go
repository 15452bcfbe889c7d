package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// HostsForModel returns the hosts on which to set an agent's model: those that have the agent and know the model. It
// warns about each other host that has the agent.
//
// An agent fails to start on a model that does not exist, so a model that no host knows is an error. With force, a host
// need only accept the form of the name, if the user named that host or no host knows the model.
func HostsForModel(ws *workspace.Workspace, agent string, model resolver.Model, force bool) ([]*host.Host, error) {
	searched := ws.HostsToSearch()
	candidates := filterHosts(searched, func(h *host.Host) bool { return hasAgent(ws, h, agent) })
	if len(candidates) == 0 {
		if err := agents.CheckExists(ws, agent); err != nil && !force {
			return nil, err
		}
		candidates = searched
	}
	chosen := filterHosts(candidates, func(h *host.Host) bool { return host.KnowsModel(h, model) })
	if force && (len(chosen) == 0 || len(ws.Options.Hosts) > 0) {
		chosen = filterHosts(candidates, func(h *host.Host) bool { return h.AcceptsModel(model) })
	}
	if len(chosen) == 0 {
		return nil, UnknownModelError(model, candidates)
	}
	for _, h := range candidates {
		if !slices.Contains(chosen, h) {
			ws.Warn(fmt.Sprintf("%s is left out, because it has no model %q%s", h.Title, model, suggestModel(model, h)))
		}
	}
	return chosen, nil
}

// filterHosts returns a new slice of the hosts for which keep returns true.
func filterHosts(all []*host.Host, keep func(*host.Host) bool) []*host.Host {
	return slices.DeleteFunc(slices.Clone(all), func(h *host.Host) bool { return !keep(h) })
}

// hasAgent reports whether the name or glob matches one of the host's agents.
func hasAgent(ws *workspace.Workspace, h *host.Host, pattern string) bool {
	matches := func(agent inventory.HostAgent) bool { return agents.MatchesKey(agent.Spec, pattern) }
	return slices.ContainsFunc(ws.Snapshot(h).AllNamesOnly(), matches)
}

// UnknownModelError returns the error for a model that none of the hosts knows. There must be at least one host.
func UnknownModelError(model resolver.Model, among []*host.Host) error {
	var titles []string
	hint := ""
	for _, h := range among {
		titles = append(titles, h.Title)
		hint = cmp.Or(hint, suggestModel(model, h))
	}
	if hint == "" {
		examples := resolver.Strings(among[0].Models.Known.List()[:3])
		hint = "; name one such as " + strings.Join(examples, ", ")
		if among[0].AcceptsModel(model) {
			hint += ", or pass --force if it is a newer one"
		}
	}
	return fmt.Errorf(
		"%q is no model that we know of %s, and the agent would fail to start%s",
		model,
		strings.Join(titles, " or "),
		hint,
	)
}

// suggestModel returns a "did you mean" clause with the host's own name for the model, or else with a known name that
// is spelled almost the same. It returns "" if there is neither.
func suggestModel(model resolver.Model, h *host.Host) string {
	known := h.Models.Known.List()
	for _, name := range slices.Backward(known) {
		if host.IsModel(h, model, name) {
			return fmt.Sprintf("; did you mean %q?", name)
		}
	}
	return resolver.Suggest(string(model), known)
}
