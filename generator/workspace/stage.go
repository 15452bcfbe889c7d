package workspace

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// stage rebuilds the user's setup below root.
func (p prober) stage(root string, given trust) *hostdef.Stage {
	stage := &hostdef.Stage{Surroundings: p.Surroundings, Trusts: given == trustGiven, Start: p.Cwd, Root: root}
	stage.HasSkills = p.hasSkills
	stage.IsLink = func(path string) bool {
		info, err := p.Disk.Lstat(path)
		return err == nil && info.Mode()&fs.ModeSymlink != 0
	}
	stage.Build(p.Host)
	return stage
}

func (p prober) stageLive(stage *hostdef.Stage) {
	p.stageExtension(stage)
	p.stageConfig(stage)
	p.stageManifests(stage)
}

func (p prober) stageExtension(stage *hostdef.Stage) {
	extension := hostdef.PartsOf(p.Host).Live.Extension(p.Live.Program)
	for name := range extension.Files {
		path := filepath.Join(stage.GlobalDir, name)
		stage.Write(path, string(p.readFile(path))) // it is as a release of ours wrote it
	}
	for _, list := range extension.Lists {
		var content any = list.Items
		for _, key := range slices.Backward(strings.Split(list.Key, ".")) {
			content = sieve.Object{key: content}
		}
		stage.Write(filepath.Join(stage.GlobalDir, list.File), text.IndentedJSON(content))
	}
}

// stageConfig stages what the extension will read, which is never a file that --config names.
func (p prober) stageConfig(stage *hostdef.Stage) {
	allowed := sieve.Allow("sub_repos planning.sub_repos multiRepo model_profile_overrides.*.*.model")
	placeholder := regexp.MustCompile(`<[^>]*>`)
	for _, key := range resolver.Keys(hosts.IDs()) {
		allowed = append(allowed, placeholder.ReplaceAllString(key.Path, "*"))
	}
	stage.JSON(p.homeConfigPath(), allowed, nil)
	if content, exists := stage.Files[stage.Place(p.homeConfigPath())]; exists {
		stage.Write(filepath.Join(p.Home, homeConfig), content)
	}
	for _, dir := range append(stage.Bases(), p.planned) {
		if dir != "" && p.hasPlanning(dir) {
			stage.Write(filepath.Join(dir, planningDir, ".keep"), "")
			stage.JSON(projectConfigPath(dir), allowed, nil)
			stage.JSON(filepath.Join(dir, personalConfig), allowed, nil)
		}
	}
}

// stageManifests lets the extension know whose each agent is.
func (p prober) stageManifests(stage *hostdef.Stage) {
	byFolder := map[string][]generator.Installed{}
	for _, agent := range p.All() {
		if agent.IsManaged() {
			byFolder[agent.Target.Dir] = append(byFolder[agent.Target.Dir], agent.Installed)
		}
	}
	for dir, agents := range byFolder {
		for name, content := range inventory.Manifests(p.Host, agents) {
			stage.Write(filepath.Join(dir, name), content)
		}
	}
}
