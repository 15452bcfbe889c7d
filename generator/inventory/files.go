package inventory

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"gsd-install/generator/store"
)

// maxAgentFiles limits the search of an agents folder, which could contain a link to any folder.
const maxAgentFiles = 200_000

// AgentFiles returns the files that the host would load from the target, in no particular order. The paths are
// slash-separated, and relative to the target's folder.
func AgentFiles(disk store.Disk, target Target) ([]string, error) {
	layout := target.Host.Layout
	var paths []string
	var errs []error
	for _, folder := range layout.Folders {
		found, err := FilesBelow(disk, filepath.Join(target.Dir, folder), layout.Extension, layout.Subfolders)
		errs = append(errs, err)
		for _, file := range found {
			if relative := folder + "/" + file; layout.Loads(relative) {
				paths = append(paths, relative)
			}
		}
	}
	return paths, errors.Join(errs...)
}

// FilesBelow returns the slash-separated paths, relative to dir, that end in the extension. If subfolders is set it
// searches those too, and skips any that cannot be listed. Like the hosts, it follows links to folders, and visits each
// folder once.
func FilesBelow(disk store.Disk, dir, extension string, subfolders bool) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	for pending := []string{""}; len(pending) > 0; pending = pending[1:] {
		prefix := pending[0]
		names, err := disk.Names(filepath.Join(dir, prefix))
		if err != nil && prefix == "" {
			return nil, err
		}
		for _, name := range names {
			if strings.HasSuffix(name, extension) {
				files = append(files, prefix+name)
				continue
			}
			below := filepath.Join(dir, prefix, name)
			if !subfolders || store.IsTemp(name) || !disk.IsDir(below) {
				continue
			}
			seen[disk.RealPath(dir)] = true
			if resolved := disk.RealPath(below); !seen[resolved] {
				seen[resolved] = true
				pending = append(pending, prefix+name+"/")
			}
		}
		if len(files)+len(seen) > maxAgentFiles {
			return files, fmt.Errorf(
				"%s: holds more than the limit of %d files and folders; move the rest elsewhere",
				dir,
				maxAgentFiles,
			)
		}
	}
	return files, nil
}
