package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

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
	if strings.ContainsFunc(string(model), unicode.IsControl) {
		return nil, fmt.Errorf("%q is no model's name, because it has a control character", model)
	}
	searched := ws.HostsToSearch()
	candidates := filterHosts(searched, func(h *host.Host) bool { return hasAgent(ws, h, agent) })
	if len(candidates) == 0 {
		if err := agents.CheckExists(ws, agent); err != nil && !force {
			return nil, err
		}
		candidates = searched
	}
	accepting := filterHosts(candidates, func(h *host.Host) bool { return h.AcceptsChoice(ws.Config, model) })
	chosen := filterHosts(accepting, func(h *host.Host) bool {
		return host.KnowsModel(ws.Snapshot(h).Settings.HostFor(""), model)
	})
	switch {
	case force && len(ws.Options.Hosts) > 0:
		chosen = accepting
	case force && len(chosen) == 0:
		chosen = likeliestHosts(ws, accepting, model)
	}
	if len(chosen) == 0 {
		return nil, UnknownModelError(ws.Config, model, candidates, " (if it does, pass --force)")
	}
	for _, h := range candidates {
		if !slices.Contains(chosen, h) {
			lacks, hint := "has no model", suggestModel(model, h)
			if slices.Contains(accepting, h) {
				lacks = "is not known to have a model"
				hint = cmp.Or(hint, fmt.Sprintf("; if it has, pass --host %s --force", h.ID))
			}
			ws.Warn(fmt.Sprintf("%s is left out, because it %s %q%s", h.Title, lacks, model, hint))
		}
	}
	return chosen, nil
}

// likeliestHosts returns those of the hosts that a name which none of them knows is most likely meant for. Those are
// the ones with a gateway, or else the ones whose own models are named in that form, or else all.
func likeliestHosts(ws *workspace.Workspace, among []*host.Host, model resolver.Model) []*host.Host {
	hasGateway := func(h *host.Host) bool { return ws.Config.HasGateway(h.ID) }
	hasSuchNames := func(h *host.Host) bool { return h.AcceptsModel(model) }
	for _, isLikely := range []func(*host.Host) bool{hasGateway, hasSuchNames} {
		if likely := filterHosts(among, isLikely); len(likely) > 0 {
			return likely
		}
	}
	return among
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
// remedy is said if the model may work all the same.
func UnknownModelError(config *resolver.Config, model resolver.Model, among []*host.Host, remedy string) error {
	var titles []string
	hint := ""
	for _, h := range among {
		titles = append(titles, h.Title)
		hint = cmp.Or(hint, suggestModel(model, h))
	}
	if hint == "" {
		hint = "; name one such as " + strings.Join(resolver.Strings(among[0].Models.Known.List()[:3]), ", ")
	}
	if !slices.ContainsFunc(among, func(h *host.Host) bool { return h.AcceptsChoice(config, model) }) {
		return fmt.Errorf("%q is no model that we know of %s%s", model, strings.Join(titles, " or "), hint)
	}
	return fmt.Errorf("%q is no model that we know of %s, so whether it works is unknown%s%s",
		model, strings.Join(titles, " or "), remedy, hint)
}

// suggestModel returns a "did you mean" clause with the host's own name for the model, or else with a known name that
// is spelled almost the same. It returns "" if there is neither. It never suggests another provider, since that is
// another account.
func suggestModel(model resolver.Model, h *host.Host) string {
	provider := host.ParseModel(model).Provider
	known := slices.DeleteFunc(h.Models.Known.List(), func(name resolver.Model) bool {
		other := host.ParseModel(name).Provider
		isMisspelled := resolver.Suggest(provider, []string{other}) != ""
		return name == model || provider != "" && other != "" && !strings.EqualFold(provider, other) && !isMisspelled
	})
	for _, name := range slices.Backward(known) {
		if host.IsModel(h, model, name) {
			return fmt.Sprintf("; did you mean %q?", name)
		}
	}
	return resolver.Suggest(string(model), known)
}
