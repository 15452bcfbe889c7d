package inventory

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"gsd-install/generator/store"
)

// maxAgentFiles bounds the search of an agents folder, which could link to anything.
const maxAgentFiles = 200_000

// AgentFiles lists, in no order, the files that the host would load from the target.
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

// FilesBelow gives the slash-separated paths within dir that end in the extension. As the hosts do, it follows links
// to folders, each folder once.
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
			if info, err := disk.Fs.Stat(below); !subfolders || err != nil || !info.IsDir() || store.IsTemp(name) {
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
