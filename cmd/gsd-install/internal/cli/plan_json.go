package cli

import (
	"slices"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/resolver"
)

// planJSON is the JSON output of the commands that write agents' files.
type planJSON struct {
	DryRun   bool          `json:"dry_run"`
	InStep   bool          `json:"in_step"`
	Hosts    []folderJSON  `json:"hosts"`
	Skipped  []problemJSON `json:"skipped"`
	Warnings []string      `json:"warnings"`
}

type folderJSON struct {
	Host          resolver.Runtime `json:"host"`
	Scope         workspace.Scope  `json:"scope"`
	AgentsDir     string           `json:"agents_dir"`
	ProjectConfig string           `json:"project_config,omitempty"`
	Files         []stepJSON       `json:"files"`
	Notes         []noteJSON       `json:"notes"`
}

type stepJSON struct {
	Agent  string       `json:"agent"`
	Path   string       `json:"path"`
	Action entry.Action `json:"action"`
	From   nullable     `json:"from"`
	To     nullable     `json:"to"`
	Reason string       `json:"reason,omitempty"`
	Backup string       `json:"backup,omitempty"`
	Diff   string       `json:"diff,omitempty"`
}

type noteJSON struct {
	Message string   `json:"message"`
	Agents  []string `json:"agents"`
}

type problemJSON struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"reason"`
}

// planAsJSON converts a plan for output. InStep means that nothing would change in a dry run, and that there was no
// conflict in a real one.
func (a *app) planAsJSON(plan generator.Plan, options workspace.WriteOptions) planJSON {
	result := planJSON{
		DryRun:   options.DryRun,
		InStep:   plan.Count(entry.Conflict) == 0,
		Hosts:    []folderJSON{},
		Skipped:  []problemJSON{},
		Warnings: a.allWarnings(),
	}
	if options.DryRun {
		result.InStep = !plan.HasDrift()
	}
	for _, problem := range slices.Concat(plan.Invalid, plan.Skipped) {
		result.Skipped = append(result.Skipped, problemJSON(problem))
	}
	for _, folder := range plan.Folders {
		f := folderJSON{
			Host:          folder.Host.ID,
			Scope:         workspace.ScopeOf(folder.Target),
			AgentsDir:     folder.AgentsDir(),
			ProjectConfig: folder.ProjectConfig,
			Files:         []stepJSON{},
			Notes:         []noteJSON{},
		}
		for _, step := range folder.Steps {
			s := stepJSON{
				Agent:  step.Agent,
				Path:   folder.Path(step),
				Action: step.Action,
				From:   nullable(step.From),
				To:     nullable(step.To),
				Reason: step.Reason,
				Backup: step.Backup,
			}
			if options.Diff {
				s.Diff = folder.Diff(step)
			}
			f.Files = append(f.Files, s)
		}
		for _, note := range folder.Notes.List {
			f.Notes = append(f.Notes, noteJSON(note))
		}
		result.Hosts = append(result.Hosts, f)
	}
	return result
}
