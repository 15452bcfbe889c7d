package inventory

import (
	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

// Manifests gives the files, by name, with which another folder's copies of the agents are known as these are.
func Manifests(h *host.Host, agents []HostAgent) map[string]string {
	ours, gsdCores := entry.NewManifest(h), map[string]string{}
	for _, agent := range agents {
		switch {
		case agent.Entry != nil:
			bare := *agent.Entry
			bare.Source = "" // it can be a URL
			bare.Template = ""
			bare.Model.Original.Text = ""
			ours.Agents[agent.Relative] = bare
		case agent.Origin == GSDCore:
			gsdCores[agent.Relative] = ""
		case agent.Adoption != nil:
			ours.Adoptions = append(ours.Adoptions, agent.Adoption.WithoutText())
		}
	}
	files := map[string]string{GSDCoreManifest: string(text.JSON(map[string]map[string]string{"files": gsdCores}))}
	if manifest := ours.Encode(); manifest != "" {
		files[store.ManifestName] = manifest
	}
	return files
}
