package tune

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/git"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
)

// toolchains lists the folders below a home that hold compilers and their libraries, and no credentials.
const toolchains = `.asdf .bun/bin .bun/install .cargo/bin .cargo/git .cargo/registry .deno/bin .gradle/caches
	.gradle/wrapper .local/lib .local/pipx .local/share/fnm .local/share/mise .local/share/pipx .local/share/pnpm
	.local/share/uv .m2/repository .nvm .pyenv .rbenv .rustup .sdkman .volta go/bin go/pkg sdk`

// environmentVariables name a Python environment, which an install in a copy would point at that copy.
const environmentVariables = "VIRTUAL_ENV CONDA_PREFIX UV_PROJECT_ENVIRONMENT"

// withoutWaysBack returns an environment in which nothing leads to the real trees, or to the user's Python environment.
// The variables in keep stay as they are.
func withoutWaysBack(environ, trees, keep []string) (kept []string) {
	environ = git.WithoutRepositoryVariables(environ)
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if name == "VIRTUAL_ENV" && filepath.IsAbs(value) {
			trees = append(slices.Clip(trees), filepath.Clean(value))
		}
	}
	leadsBack := func(value string) bool {
		return slices.ContainsFunc(trees, func(tree string) bool { return len(indexesOfPath(value, tree)) > 0 })
	}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		isList := strings.HasSuffix(strings.ToUpper(name), "PATH")
		switch {
		case slices.Contains(strings.Fields(environmentVariables), name):
		case slices.Contains(keep, name) || !leadsBack(value):
			kept = append(kept, pair)
		case isList:
			if others := slices.DeleteFunc(filepath.SplitList(value), leadsBack); len(others) > 0 {
				kept = append(kept, name+"="+strings.Join(others, string(filepath.ListSeparator)))
			}
		}
	}
	// Any other Python is the user's too, such as conda's or the system's.
	return append(kept, "PIP_REQUIRE_VIRTUALENV=1")
}

// sharedPythons returns the virtual environments on PATH, however they were put there.
func sharedPythons(ws *workspace.Workspace) (roots []string) {
	for _, dir := range filepath.SplitList(ws.Getenv("PATH")) {
		if root := filepath.Dir(dir); filepath.IsAbs(dir) && ws.Disk.Exists(filepath.Join(root, "pyvenv.cfg")) {
			roots = append(roots, root)
		}
	}
	return roots
}

// indexesOfPath returns where the text has the path, other than as the start of a longer name.
func indexesOfPath(text, path string) (indexes []int) {
	for at := 0; ; {
		next := strings.Index(text[at:], path)
		if next < 0 {
			return indexes
		}
		at += next + len(path)
		rest := strings.TrimPrefix(text[at:], ".") // a sentence may end with the path
		following, _ := utf8.DecodeRuneInString(rest)
		if !unicode.IsLetter(following) && !unicode.IsDigit(following) && following != '-' && following != '_' {
			indexes = append(indexes, at-len(path))
		}
	}
}

// replacePaths returns the text with each of the trees replaced by another path.
func replacePaths(text string, trees []string, replacement string) string {
	const mark = "\x00" // so that a replacement is not replaced again
	longestFirst := slices.SortedFunc(slices.Values(trees), func(a, b string) int { return len(b) - len(a) })
	for _, tree := range longestFirst {
		var replaced strings.Builder
		end := 0
		for _, at := range indexesOfPath(text, tree) {
			replaced.WriteString(text[end:at] + mark)
			end = at + len(tree)
		}
		text = replaced.String() + text[end:]
	}
	return strings.ReplaceAll(text, mark, replacement)
}

// readableFolders returns the folders that hold the programs of the host and of a task. None contains a hidden folder,
// and the only ones inside the home are known toolchains and the folders on PATH.
func readableFolders(ws *workspace.Workspace, program string, trees []string) (readable []string) {
	candidates := []string{"/opt", "/nix", "/usr/local", packageOf(ws.Disk.RealPath(program))}
	for name := range strings.FieldsSeq(toolchains) {
		candidates = append(candidates, filepath.Join(ws.Home, name))
	}
	for _, dir := range filepath.SplitList(ws.Getenv("PATH")) {
		candidates = append(candidates, dir)
		if filepath.Base(dir) == "bin" && !store.IsInside(dir, ws.Home) {
			candidates = append(candidates, filepath.Join(filepath.Dir(dir), "lib"))
		}
	}
	if goRoot, err := exec.LookPath("go"); err == nil {
		candidates = append(candidates, packageOf(ws.Disk.RealPath(goRoot)))
	}
	home := ws.Disk.RealPath(ws.Home)
	for _, dir := range candidates {
		resolved := ws.Disk.RealPath(dir)
		overlaps := func(tree string) bool { return store.IsInside(tree, resolved) || store.IsInside(resolved, tree) }
		isSafe := filepath.IsAbs(dir) && !store.IsInside(home, resolved) && !slices.ContainsFunc(trees, overlaps)
		if isSafe && ws.Disk.IsDir(dir) && !slices.Contains(readable, resolved) {
			readable = append(readable, resolved)
		}
	}
	return readable
}

// packageOf returns the folder that has a program and the files that it needs: the nearest node_modules, a Go release,
// or else its own folder.
func packageOf(program string) string {
	const modules = "node_modules"
	if before, _, isNPM := strings.Cut(program, string(filepath.Separator)+modules+string(filepath.Separator)); isNPM {
		return filepath.Join(before, modules)
	}
	dir := filepath.Dir(program)
	if _, err := os.Stat(filepath.Join(dir, "..", "pkg", "tool")); err == nil {
		return filepath.Dir(dir)
	}
	return dir
}

// whyNoSandbox returns why the host cannot confine the programs that an agent runs, or "" if it can.
func whyNoSandbox(ws *workspace.Workspace, h *host.Host) string {
	needs := h.Trials.SandboxNeeds
	switch {
	case len(needs) == 0 || runtime.GOOS == "darwin":
		return ""
	case runtime.GOOS != "linux":
		return h.Title + " has no sandbox on this system"
	}
	var paths []string
	for _, name := range needs {
		dirs := filepath.SplitList(ws.Getenv("PATH"))
		at := slices.IndexFunc(dirs, func(dir string) bool {
			return filepath.IsAbs(dir) && ws.Disk.Exists(filepath.Join(dir, name))
		})
		if at < 0 {
			return h.Title + "'s sandbox needs bubblewrap and socat"
		}
		paths = append(paths, filepath.Join(dirs[at], name))
	}
	if exec.Command(paths[0], "--ro-bind", "/", "/", "--unshare-net", paths[0], "--version").Run() != nil {
		return "bubblewrap cannot make a sandbox on this machine"
	}
	return ""
}
