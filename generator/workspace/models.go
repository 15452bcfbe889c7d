package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gsd-install/hosts"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// HostsForModel gives the hosts that have the agent and that the model suits, and warns of the others that have it.
// No host falls back from a model that does not exist, so without force one that none knows is refused.
func (w *Workspace) HostsForModel(agent string, model resolver.Model, force bool) ([]*hosts.Host, error) {
	among := w.hostsToSearch()
	having := slices.DeleteFunc(slices.Clone(among), func(host *hosts.Host) bool {
		return !slices.ContainsFunc(w.snapshot(host).Names(), func(found Agent) bool { return isMeant(found.Agent, agent) })
	})
	if len(having) == 0 {
		if err := w.checkAgentExists(agent); err != nil && !force {
			return nil, err
		}
		having = among
	}
	suited := slices.DeleteFunc(
		slices.Clone(having),
		func(host *hosts.Host) bool { return !hostdef.KnowsModel(host, model) },
	)
	if force && (len(suited) == 0 || len(w.options.Hosts) > 0) {
		suited = slices.DeleteFunc(slices.Clone(having), func(host *hosts.Host) bool { return !host.Suits(model) })
	}
	if len(suited) == 0 {
		return nil, errUnknownModel(model, having)
	}
	for _, host := range having {
		if !slices.Contains(suited, host) {
			w.warn(fmt.Sprintf("%s is left out, because it has no model %q%s", host.Title, model, likelyModel(model, host)))
		}
	}
	return suited, nil
}

func errUnknownModel(model resolver.Model, among []*hosts.Host) error {
	var titles []string
	hint := ""
	for _, host := range among {
		titles = append(titles, host.Title)
		hint = cmp.Or(hint, likelyModel(model, host))
	}
	if hint == "" {
		examples := resolver.Strings(hostdef.PartsOf(among[0]).Models.Known.List()[:3])
		hint = "; name one such as " + strings.Join(examples, ", ")
		if among[0].Suits(model) {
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
func likelyModel(model resolver.Model, host *hosts.Host) string {
	known := hostdef.PartsOf(host).Models.Known.List()
	for _, name := range slices.Backward(known) {
		if hostdef.IsModel(host, model, name) {
			return fmt.Sprintf("; did you mean %q?", name)
		}
	}
	return resolver.Suggest(string(model), known)
}
