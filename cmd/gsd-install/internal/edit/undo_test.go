package edit_test

import (
	"strings"
	"testing"
	"time"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/generator/store"
	"gsd-install/internal/testkit"
)

// record sets a key as one step of the history.
func (m machine) record(o options, key, value string) {
	ws := m.open(o)
	defer testkit.Must(ws.BeginStep([]string{"set", value}, time.Unix(1, 0), writeOptions{}))()
	testkit.Must(edit.Config(ws, []edit.Edit{editOf(key, value)}, writeOptions{}))
}

func (m machine) steps() string {
	var commands []string
	for _, s := range testkit.Must(edit.Steps(m.open(options{}))) {
		commands = append(commands, strings.Join(s.Command, " "))
	}
	return strings.Join(commands, ", ")
}

func TestUndoTakesNoStepOfAnotherProject(t *testing.T) {
	for _, c := range []struct {
		name           string
		stepIn, undoIn string
		isTaken        bool
	}{
		{"the same project", "/x/p", "/x/p", true},
		{"a subfolder of it", "/x/p", "/x/p/sub", true},
		{"a project with a longer name", "/x/p", "/x/p2", false},
		{"a project with a shorter name", "/x/p2", "/x/p", false},
		{"a repository within it", "/x/p", "/x/p/inner", false},
		{"the folder above", "/x/p", "/x", false},
		{"the home folder", "/x/p", "/home", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, file("/x/p/inner/.git/HEAD", "x"))
			m.in(c.stepIn).record(options{Local: true}, "effort.default", "low")
			m = m.in(c.undoIn)
			wantSteps, wantErr, wantConfig := "", "there is nothing to undo", "low"
			if c.isTaken {
				wantSteps, wantErr, wantConfig = "set low", "", ""
			}
			m.equal("steps", m.steps(), wantSteps)
			_, err := edit.Undo(m.open(options{}), false, writeOptions{})
			m.has("error", message(err), wantErr)
			m.has("config", m.read(c.stepIn+"/.planning/config.json"), wantConfig)
		})
	}
}

func TestUndoKnowsAProjectByItsRealPath(t *testing.T) {
	m := onDisk(t)
	m.link("/alias", "/p")
	m.dir = "/alias"
	m.record(options{Local: true}, "effort.default", "low")
	m.equal("steps from the real path", m.in("/p").steps(), "set low")
	m.equal("steps from the link", m.steps(), "set low")
	testkit.Must(edit.Undo(m.open(options{}), false, writeOptions{}))
	m.equal("config", m.read(project), "")
}

func TestUndoGoesBackOneStepAtATimeFromAnywhere(t *testing.T) {
	m := inMemory(t, agent(globalA, "effort: max # mine\n"))
	original := m.read(globalA)
	m.record(options{}, levelOfA, "low")
	afterFirst := m.read(globalA)
	m.record(options{}, levelOfA, "high")
	m = m.in("/elsewhere")
	m.equal("steps", m.steps(), "set high, set low")
	for _, want := range []string{afterFirst, original} {
		testkit.Must(edit.Undo(m.open(options{}), false, writeOptions{}))
		m.equal("agent", m.read(globalA), want)
	}
	m.equal("config", m.read(home), "")
	m.equal("steps", m.steps(), "")
}

func TestUndoOverwritesALaterEditOnlyByForce(t *testing.T) {
	for _, c := range []struct {
		name                     string
		later                    step
		force, dryRun, isRefused bool
		want, wantBackup         string
	}{
		{"no later edit", nil, false, false, false, "effort: max", ""},
		{"force backs up only what has changed", nil, true, false, false, "effort: max", ""},
		{"a dry run", nil, false, true, false, "effort: low", ""},
		{"a later edit", file(globalA, "edited"), false, false, true, "edited", ""},
		{"with force", file(globalA, "edited"), true, false, false, "effort: max", "edited"},
		{"with force in a dry run", file(globalA, "edited"), true, true, false, "edited", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, agent(globalA, "effort: max\n"))
			m.record(options{}, levelOfA, "low")
			all(c.later)(m)
			before := m.tree()
			undone := testkit.Must(edit.Undo(m.open(options{}), c.force, writeOptions{DryRun: c.dryRun}))
			if undone.IsRefused != c.isRefused {
				t.Errorf("IsRefused is %t", undone.IsRefused)
			}
			if c.isRefused || c.dryRun {
				m.equal("disk", m.tree(), before)
			}
			m.has("agent", m.read(globalA), c.want)
			backups := ""
			for _, result := range undone.Results {
				if result.Backup != "" {
					backups += m.read(m.short(result.Backup))
				}
			}
			m.equal("backups", backups, c.wantBackup)
		})
	}
}

func TestUndoDescribesEachFile(t *testing.T) {
	m := inMemory(t, agent(globalA, "effort: max\n"))
	m.record(options{}, levelOfA, "low")
	undone := testkit.Must(edit.Undo(m.open(options{}), false, writeOptions{Diff: true}))
	var described []string
	for _, result := range undone.Results {
		if result.Host != nil {
			result.Path += " on " + result.Host.Title
		}
		described = append(described, result.Path)
	}
	want := globalA + " on Claude Code, /home/.claude/" + store.ManifestName + ", " + home
	m.equal("files", strings.Join(described, ", "), want)
	m.has("diff", undone.Results[0].Diff, "-effort: low\n+effort: max\n")
}
