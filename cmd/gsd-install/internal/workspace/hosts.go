package workspace

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"

	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// Hosts returns the hosts that the user named, or else those that are present.
func (w *Workspace) Hosts() []*host.Host {
	if len(w.Options.Hosts) > 0 {
		return w.Options.Hosts
	}
	return w.PresentHosts()
}

// PresentHosts returns each host that has a folder in the home folder or in the project, regardless of --host. With
// --config-dir it returns only the host that was named.
func (w *Workspace) PresentHosts() []*host.Host {
	if w.Options.ConfigDir != "" {
		return w.Options.Hosts
	}
	isPresent := func(h *host.Host) bool {
		if global, ok := w.UsualTarget(h, Global); ok && w.Disk.IsDir(global.Dir) {
			return true
		}
		// In a project only the agents folder counts, because many projects have a .github for other reasons.
		local, ok := w.UsualTarget(h, Local)
		return ok && w.Disk.IsDir(local.AgentsDir())
	}
	return slices.DeleteFunc(hosts.All(), func(h *host.Host) bool { return !isPresent(h) })
}

// HostsToSearch is like Hosts, but returns the default hosts on a machine that has none yet.
func (w *Workspace) HostsToSearch() []*host.Host {
	if present := w.Hosts(); len(present) > 0 {
		return present
	}
	return slices.DeleteFunc(hosts.All(), func(h *host.Host) bool { return !h.Default })
}

// HostsOf returns the hosts of the targets in order, without duplicates.
func HostsOf(targets []inventory.Target) []*host.Host {
	var found []*host.Host
	for _, target := range targets {
		if !slices.ContainsFunc(found, func(h *host.Host) bool { return h.ID == target.Host.ID }) {
			found = append(found, target.Host)
		}
	}
	return found
}

// Programs maps a host to the absolute path that --bin gave for its program.
type Programs map[resolver.Runtime]string

// Find returns the path of the host's program: the one that --bin named, or else the one on PATH.
func (p Programs) Find(h *host.Host) (string, error) {
	path, err := exec.LookPath(cmp.Or(p[h.ID], h.Program))
	if err != nil {
		return "", fmt.Errorf("%s was not found (%w); install it, or pass --bin %s=PATH", h.Title, err, h.ID)
	}
	return path, nil
}
