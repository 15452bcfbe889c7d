package inventory

import (
	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

// ManifestsForCopies returns the manifests, by file name, for a folder that has copies of the agents, so that each copy
// has the same origin there. It leaves out sources, template paths and the authors' own lines, which could contain
// secrets.
func ManifestsForCopies(h *host.Host, agents []HostAgent) map[string]string {
	ours := entry.NewManifest(h)
	gsdCoreHashes := map[string]string{}
	for _, agent := range agents {
		switch {
		case agent.Entry != nil:
			bare := *agent.Entry
			bare.Source = "" // it can be a URL
			bare.Template = ""
			bare.Displaced = decide.Displaced{}
			bare.Model.Original.Text = ""
			ours.Agents[agent.Relative] = bare
		case agent.Origin == GSDCore:
			gsdCoreHashes[agent.Relative] = ""
		}
		if agent.Adoption != nil {
			ours.Adoptions = append(ours.Adoptions, agent.Adoption.WithoutText())
		}
	}
	gsdCoreManifest := text.JSON(map[string]map[string]string{"files": gsdCoreHashes})
	files := map[string]string{GSDCoreManifest: string(gsdCoreManifest)}
	if manifest := ours.Encode(); manifest != "" {
		files[store.ManifestName] = manifest
	}
	return files
}
