package verify

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// stage rebuilds the user's setup below root.
func (p planner) stage(root string, trust trustMode) *host.Stage {
	stage := &host.Stage{Surroundings: p.Surroundings, AssumeTrust: trust == assumedTrust, Start: p.ws.Cwd, Root: root}
	stage.HasSkills = p.hasSkills
	stage.IsLink = func(path string) bool {
		info, err := p.ws.Disk.Lstat(path)
		return err == nil && info.Mode()&fs.ModeSymlink != 0
	}
	stage.Build(p.Host)
	return stage
}

// stageLive stages the live extension, and the files that gsd-install reads when the extension asks it about a spawn.
func (p planner) stageLive(stage *host.Stage) {
	p.stageExtension(stage)
	p.stageConfig(stage)
	p.stageManifests(stage)
}

// stageExtension stages the extension's files, and its entries in the host's own JSON files.
func (p planner) stageExtension(stage *host.Stage) {
	extension := p.Host.Live.Extension(p.Live.Program)
	for name := range extension.Files {
		path := filepath.Join(stage.GlobalDir, name)
		// The file is safe to copy, because live is staged only if its files are as gsd-install wrote them.
		stage.Write(path, string(p.ws.ReadFile(path)))
	}
	for _, list := range extension.Lists {
		var content any = list.Items
		for _, key := range slices.Backward(strings.Split(list.Key, ".")) {
			content = sieve.Object{key: content}
		}
		stage.Write(filepath.Join(stage.GlobalDir, list.File), text.IndentedJSON(content))
	}
}

// stageConfig stages the config files that apply when the extension asks about a spawn. A file that --config names is
// not among them, because the extension never reads one.
func (p planner) stageConfig(stage *host.Stage) {
	allowed := sieve.Allow("sub_repos planning.sub_repos multiRepo model_profile_overrides.*.*.model")
	placeholder := regexp.MustCompile(`<[^>]*>`)
	for _, key := range resolver.Keys(hosts.IDs()) {
		allowed = append(allowed, placeholder.ReplaceAllString(key.Path, "*"))
	}
	stage.JSON(p.ws.HomeConfigPath(), allowed, nil)
	if content, exists := stage.Files[stage.StagedPath(p.ws.HomeConfigPath())]; exists {
		stage.Write(filepath.Join(p.ws.Home, workspace.HomeConfig), content)
	}
	for _, dir := range append(stage.Bases(), p.ws.ConfigRoot) {
		if dir != "" && p.ws.HasPlanning(dir) {
			stage.Write(filepath.Join(dir, workspace.PlanningDir, ".keep"), "")
			stage.JSON(workspace.ProjectConfigPath(dir), allowed, nil)
			stage.JSON(filepath.Join(dir, workspace.PersonalConfig), allowed, nil)
		}
	}
}

// stageManifests stages the manifests, from which the extension learns the origin of each agent.
func (p planner) stageManifests(stage *host.Stage) {
	byFolder := map[string][]inventory.HostAgent{}
	for _, agent := range p.All() {
		if agent.IsManaged() {
			byFolder[agent.Target.Dir] = append(byFolder[agent.Target.Dir], agent)
		}
	}
	for dir, agents := range byFolder {
		for name, content := range inventory.ManifestsForCopies(p.Host, agents) {
			stage.Write(filepath.Join(dir, name), content)
		}
	}
}
