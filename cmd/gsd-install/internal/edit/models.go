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

// HostsForModel gives the hosts that have the agent and that the model suits, and warns of the others that have it.
// No host falls back from a model that does not exist, so without force one that none knows is refused.
func HostsForModel(ws *workspace.Workspace, agent string, model resolver.Model, force bool) ([]*host.Host, error) {
	among := ws.HostsToSearch()
	having := slices.DeleteFunc(slices.Clone(among), func(h *host.Host) bool {
		return !slices.ContainsFunc(
			ws.Snapshot(h).Names(),
			func(found inventory.HostAgent) bool { return agents.MatchesKey(found.Spec, agent) },
		)
	})
	if len(having) == 0 {
		if err := agents.CheckExists(ws, agent); err != nil && !force {
			return nil, err
		}
		having = among
	}
	suited := slices.DeleteFunc(
		slices.Clone(having),
		func(h *host.Host) bool { return !host.KnowsModel(h, model) },
	)
	if force && (len(suited) == 0 || len(ws.Options.Hosts) > 0) {
		suited = slices.DeleteFunc(slices.Clone(having), func(h *host.Host) bool { return !h.AcceptsModel(model) })
	}
	if len(suited) == 0 {
		return nil, UnknownModelError(model, having)
	}
	for _, h := range having {
		if !slices.Contains(suited, h) {
			ws.Warn(fmt.Sprintf("%s is left out, because it has no model %q%s", h.Title, model, likelyModel(model, h)))
		}
	}
	return suited, nil
}

// UnknownModelError returns the error for a model that none of the hosts is known to take.
func UnknownModelError(model resolver.Model, among []*host.Host) error {
	var titles []string
	hint := ""
	for _, h := range among {
		titles = append(titles, h.Title)
		hint = cmp.Or(hint, likelyModel(model, h))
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

// likelyModel suggests the host's own spelling of the model, or else a name that it may be a slip for.
func likelyModel(model resolver.Model, h *host.Host) string {
	known := h.Models.Known.List()
	for _, name := range slices.Backward(known) {
		if host.IsModel(h, model, name) {
			return fmt.Sprintf("; did you mean %q?", name)
		}
	}
	return resolver.Suggest(string(model), known)
}
