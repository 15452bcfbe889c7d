package inventory

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

// adopt returns an adoption of agents/a.md, in which we have changed the effort from max to low.
func adopt(by entry.Adopter) []entry.Adoption {
	effort := entry.Key{Value: "low", Original: entry.Line{Value: "max", Text: "effort: max # secret\n", Number: 4}}
	return []entry.Adoption{{
		Path: "agents/a.md", Agent: "a", By: by, Keys: map[entry.KeyName]entry.Key{entry.EffortKey: effort},
	}}
}

func TestTheManifestsSayWhoOwnsAFile(t *testing.T) {
	type result struct {
		Origin     Origin
		Ownership  decide.Ownership
		IsManaged  bool
		SpecEffort resolver.Effort
		Original   string
	}
	for name, c := range map[string]struct {
		ours, gsdCore, borrowed bool
		adoptions               []entry.Adoption
		want                    result
	}{
		"in no manifest":      {want: result{HandWritten, decide.Adoptable, false, "low", "low"}},
		"in ours":             {ours: true, want: result{Installed, decide.Installed, true, "", "low"}},
		"in that of gsd-core": {gsdCore: true, want: result{GSDCore, decide.Adoptable, true, "", "low"}},
		"in that of gsd-core, and synced": {
			gsdCore: true, adoptions: adopt(entry.ByGSDCore), want: result{GSDCore, decide.GSDCore, true, "", "max"},
		},
		"in that of gsd-core, and set": {
			gsdCore: true, adoptions: adopt(entry.ByConfig), want: result{GSDCore, decide.Adopted, true, "", "max"},
		},
		"in both": {ours: true, gsdCore: true, want: result{Installed, decide.Installed, true, "", "low"}},
		"adopted by a config": {
			adoptions: adopt(entry.ByConfig), want: result{HandWritten, decide.Adopted, true, "max", "max"},
		},
		"adopted by --include": {
			adoptions: adopt(entry.ByInclude), want: result{HandWritten, decide.Included, true, "max", "max"},
		},
		"synced for gsd-core": {
			gsdCore: true, adoptions: adopt(entry.ByGSDCore), want: result{GSDCore, decide.GSDCore, true, "", "max"},
		},
		"in another host's folder": {
			ours: true, gsdCore: true, borrowed: true, want: result{HandWritten, decide.NotEditable, false, "low", "low"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{"home/agents/a.md": agent("a", "effort: low")})
			manifest := x.manifestOf("z")
			if c.ours {
				manifest = x.manifestOf("a")
			}
			manifest.Adoptions = c.adoptions
			x.save(manifest)
			if c.gsdCore {
				x.write(tree{"home/" + GSDCoreManifest: `{"files": {"agents/a.md": "1"}}`})
			}
			x.settings.Layers[1].IsForeign = c.borrowed
			found := x.snapshot().All()[0]
			facts := found.Facts()
			got := result{found.Origin, facts.Ownership, found.IsManaged(), facts.Spec.Effort, facts.Original.Effort}
			equal(t, "agent", got, c.want)
			equal(t, "the file's effort", facts.File.Effort, "low")
		})
	}
}

func TestTheSpecComesFromTheTemplateOrElseTheFile(t *testing.T) {
	x := inMemory(t, tree{
		"home/agents/a.md": agent("a", "effort: low", "model: chosen"),
		"home/agents/b.md": agent("My Agent", "effort: high", "model: own", "routing_tier: heavy"),
		"home/agents/c.md": agent("c", "effort: turbo", "routing_tier: huge"),
	})
	manifest := x.manifestOf("a")
	ours := manifest.Agents["agents/a.md"]
	ours.TemplateEffort = resolver.Max
	ours.Model = entry.Key{Value: "chosen", Original: entry.Line{Value: "authors", Number: 1}}
	manifest.Agents["agents/a.md"] = ours
	x.save(manifest)
	agents := x.snapshot().All()
	for i, want := range []resolver.Agent{
		{Name: "a", FileName: "a", Effort: resolver.Max},
		{
			Name: "My Agent", FileName: "my-agent", Template: agents[1].Path, Format: "test",
			Effort: resolver.High, Model: "own", Tier: "heavy",
		},
		{Name: "c", FileName: "c", Template: agents[2].Path, Format: "test"},
	} {
		equal(t, "spec", agents[i].Spec, want)
	}
	facts := agents[0].Facts()
	equal(t, "models", []resolver.Model{facts.ModelInFile, facts.Original.Model}, []resolver.Model{"chosen", "authors"})
}

func TestAFileThatTheHostCannotRunHasACause(t *testing.T) {
	const file = "home/agents/a.md"
	for name, c := range map[string]struct {
		files            tree
		ours, dropsLinks bool
		kind             decide.CauseKind
		detail           string
	}{
		"a good file":     {files: tree{file: agent("a")}},
		"ours is missing": {ours: true, kind: decide.FileMissing, detail: "install writes it again"},
		"ours is empty":   {files: tree{file: ""}, ours: true, kind: decide.FileMissing},
		"theirs is empty": {files: tree{file: ""}, kind: decide.FileBroken},
		"no header":       {files: tree{file: "Text."}, kind: decide.FileBroken},
		"a folder":        {files: tree{file + "/x": ""}, ours: true, kind: decide.FileBroken, detail: "is a folder"},
		"no description":  {files: tree{file: "---\nname: a\n---\n"}, kind: decide.FileRejected, detail: "description"},
		"a link":          {files: tree{file: "-> real", "real": agent("a")}},
		"a dangling link": {files: tree{file: "-> gone"}, kind: decide.FileBroken, detail: "is a symlink"},
		"a dropped link": {
			files: tree{file: "-> real", "real": agent("a")}, dropsLinks: true, kind: decide.FileRejected, detail: "a link",
		},
		"a file where links are dropped": {files: tree{file: agent("a")}, dropsLinks: true},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, c.files)
			x.host.DropsLinks = c.dropsLinks
			if c.ours {
				x.save(x.manifestOf("a"))
			}
			found := x.snapshot().All()[0]
			cause := found.Facts().BlockedBy
			if found.Name != "a" || cause.Kind != c.kind || !strings.Contains(cause.Detail, c.detail) {
				t.Errorf("the agent %q is blocked by %+v", found.Name, cause)
			}
			equal(t, "Runs", found.Runs(), c.kind == 0)
		})
	}
}

func TestFactsNameWhatRunsInsteadOfAnAgent(t *testing.T) {
	setting := resolver.Source{Key: "agents.a"}
	file := &HostAgent{Path: "winner", Origin: Installed}
	defined := &HostAgent{Path: "winner", Origin: HandWritten, definition: &host.Definition{Source: setting}}
	for name, c := range map[string]struct {
		agent HostAgent
		want  decide.Cause
	}{
		"another file": {
			HostAgent{ShadowedBy: file},
			decide.Cause{Kind: decide.Shadowed, Source: resolver.Source{File: "winner"}, Detail: "installed"},
		},
		"a definition": {HostAgent{ShadowedBy: defined}, decide.Cause{Kind: decide.HostSetting, Source: setting}},
		"no trust":     {HostAgent{Distrust: "why"}, decide.Cause{Kind: decide.Untrusted, Detail: "why"}},
	} {
		t.Run(name, func(t *testing.T) {
			facts := c.agent.Facts()
			equal(t, "cause", facts.BlockedBy, c.want)
			equal(t, "has the winner", facts.ShadowedBy != nil && facts.ShadowedBy.Path == "winner", c.agent.Distrust == "")
		})
	}
	equal(t, "the ownership of a definition", defined.Ownership(), decide.NotEditable)
}

func TestFactsOfAgentsThatAreNotOnDisk(t *testing.T) {
	x := inMemory(t, nil)
	local := Target{Host: x.host, Project: "project"}
	handWritten := HostAgent{Name: "a", Origin: HandWritten}
	for name, c := range map[string]struct {
		facts decide.AgentFacts
		want  []any
	}{
		"unlisted":   {Unlisted(x.host, "p:x:a").Facts(), []any{"p:x:a", "a", decide.NotEditable, true, false}},
		"a template": {FromTemplate(local, SpecOfName("a")).Facts(), []any{"a", "", decide.Installed, false, true}},
		"set":        {handWritten.FactsOnceAdopted(entry.ByConfig), []any{"a", "", decide.Adopted, false, false}},
		"included":   {handWritten.FactsOnceAdopted(entry.ByInclude), []any{"a", "", decide.Included, false, false}},
	} {
		f := c.facts
		equal(t, name, []any{f.NameOnHost, f.Spec.BareName, f.Ownership, f.IsBuiltIn, f.IsLocal}, c.want)
	}
}

func TestAnAgentAnswersToItsNamesAndPaths(t *testing.T) {
	a := HostAgent{Name: "cafe\u0301", Spec: SpecOfName("My Agent"), Relative: "agents/team/file.md"}
	for name, want := range map[string]bool{
		"caf\u00e9": true, "cafe\u0301": true, "My Agent": true, "my-agent": true, "my agent": false, "file": false,
	} {
		equal(t, "IsNamed "+name, a.IsNamed(name), want)
	}
	for pattern, want := range map[string]bool{
		"caf*": true, "my-*": true, "file": true, "file.md": true, "team/*": true, "agents/team/*.md": true,
		"team": false, "other/*": false,
	} {
		equal(t, "Matches "+pattern, a.Matches(pattern), want)
	}
	equal(t, "an agent without a file matches a dot", HostAgent{Name: "a"}.Matches("."), false)
}

func TestReadForEditFailsUnlessAFileIsSomeoneElsesPrivateOne(t *testing.T) {
	for name, c := range map[string]struct {
		ours         bool
		cause        error
		gsdCore, err string
	}{
		"readable":                    {},
		"theirs, without permission":  {cause: fs.ErrPermission},
		"ours, without permission":    {ours: true, cause: fs.ErrPermission, err: "permission denied"},
		"theirs, with an I/O error":   {cause: errors.New("bad sector"), err: "bad sector"},
		"a damaged gsd-core manifest": {gsdCore: "{", err: "it is not JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{"home/agents/a.md": agent("a")})
			if c.ours {
				x.save(x.manifestOf("a"))
			}
			if c.gsdCore != "" {
				x.write(tree{"home/" + GSDCoreManifest: c.gsdCore})
			}
			x.spy(map[string]error{"a.md": c.cause})
			agents, err := x.open().ReadForEdit([]string{"agents/a.md"})
			wantError(t, err, c.err)
			if err == nil {
				equal(t, "has the content", agents[0].Content == agent("a"), c.cause == nil)
				equal(t, "Problem is the cause", errors.Is(agents[0].Problem, c.cause), true)
			}
		})
	}
}

func TestManifestsForCopiesKeepTheOriginsAndNoSecrets(t *testing.T) {
	files := tree{"home/agents/a.md": agent("a", "effort: low")}
	for _, name := range []string{"core", "hand", "ours"} {
		files["home/agents/"+name+".md"] = agent(name)
	}
	x := inMemory(t, files)
	manifest := x.manifestOf("ours")
	ours := manifest.Agents["agents/ours.md"]
	ours.Source = "https://secret@example.com"
	ours.Template = "secret/ours.md"
	ours.Model = entry.Key{Value: "m", Original: entry.Line{Text: "model: x # secret\n", Number: 1}}
	manifest.Agents["agents/ours.md"] = ours
	synced := entry.Adoption{Path: "agents/core.md", Agent: "core", By: entry.ByGSDCore}
	manifest.Adoptions = append(adopt(entry.ByConfig), synced)
	x.save(manifest)
	x.write(tree{"home/" + GSDCoreManifest: `{"files": {"agents/core.md": "1"}}`})

	copied := inMemory(t, files)
	for name, content := range ManifestsForCopies(x.host, x.snapshot().All()) {
		equal(t, name+" has a secret", strings.Contains(content, "secret"), false)
		copied.write(tree{"home/" + name: content})
	}
	var got []decide.Ownership
	for _, found := range testkit.Must(ListFiles(copied.disk, copied.target("home"))).All() {
		got = append(got, found.Ownership())
	}
	equal(t, "ownership", got, []decide.Ownership{decide.Adopted, decide.GSDCore, decide.Adoptable, decide.Installed})
	_, hasOurs := ManifestsForCopies(x.host, nil)[store.ManifestName]
	equal(t, "an empty manifest is written", hasOurs, false)
}
