package claude

import (
	"maps"
	"path/filepath"
	"regexp"
	"strings"

	"gsd-install/hosts/host"
)

// usersInstructions returns the instructions that a session would load and a copy of the repository lacks, by their
// paths in a folder for --add-dir.
func usersInstructions(s host.Surroundings, isCommitted func(string) bool) map[string]string {
	seen := map[string]bool{}
	files := map[string]string{"CLAUDE.md": withImports(s, filepath.Join(s.GlobalDir, "CLAUDE.md"), seen)}
	for _, name := range s.ReadDirNames(filepath.Join(s.GlobalDir, "rules")) {
		if strings.HasSuffix(name, ".md") {
			files[filepath.Join(Dir, "rules", name)] = withImports(s, filepath.Join(s.GlobalDir, "rules", name), seen)
		}
	}
	for _, dir := range host.UpToTheRepository(s) {
		if path := filepath.Join(dir, "CLAUDE.local.md"); s.ReadFile(path) != nil && !isCommitted(path) {
			files["CLAUDE.md"] += withImports(s, path, seen)
		}
	}
	maps.DeleteFunc(files, func(_, content string) bool { return content == "" })
	return files
}

// withImports returns the content of a file, followed by that of each Markdown file that it imports. In an added folder
// Claude Code follows no import by itself. A file that is in seen is left out.
func withImports(s host.Surroundings, path string, seen map[string]bool) string {
	const mostFiles = 100 // links can give one file endless names
	content := string(s.ReadFile(path))
	if content == "" || seen[path] || len(seen) >= mostFiles {
		return ""
	}
	seen[path] = true
	whole := content + "\n"
	for _, match := range regexp.MustCompile(`(?:^|\s)@(~/)?([\w./-]+\.md)\b`).FindAllStringSubmatch(content, -1) {
		dir := filepath.Dir(path)
		if match[1] != "" {
			dir = s.Home
		}
		whole += withImports(s, host.ResolvePath(dir, match[2]), seen)
	}
	return whole
}

// projectFolder returns the folder that Claude Code makes for a project, even for a session that keeps no log.
func projectFolder(s host.Surroundings, project string) string {
	return filepath.Join(s.GlobalDir, "projects", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(project, "-"))
}
