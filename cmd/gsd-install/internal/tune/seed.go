package tune

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A seed is a repository with no checked-out files, from which the copies of one commit are made. It has that commit's
// past, nothing later, and nothing that leads back to the user's repository. All copies share its objects.
type seed struct {
	source         Repository
	dir, tasksFile string
	// links lists the commit's symbolic links. largeFiles maps each file that Git LFS keeps to its content on this
	// machine.
	links      []string
	largeFiles map[string]string
	submodules map[string]*seed
	// lacks describes what the copies do not have.
	lacks []string
}

// newSeed makes the seed of a commit in dir. tasksFile is the real path of a file that no copy may hold, or "".
func (r Repository) newSeed(dir, commit, tasksFile string) (*seed, error) {
	s := &seed{
		source: r, dir: dir, tasksFile: tasksFile, largeFiles: map[string]string{}, submodules: map[string]*seed{},
	}
	format := "sha1"
	if len(commit) == 2*sha256.Size {
		format = "sha256"
	}
	create := []string{"init", "--quiet", "--template=", "--object-format=" + format, s.template()}
	if _, err := r.gitOutput("", nil, create...); err != nil {
		return nil, err
	}
	head, err := s.copyCommit(commit, r.secretAt(tasksFile))
	if err != nil {
		return nil, err
	}
	if _, err := r.gitOutput(s.template(), nil, "update-ref", "HEAD", head); err != nil {
		return nil, err
	}
	for key, value := range map[string]string{"user.name": "trial", "user.email": "trial@example.invalid"} {
		if _, err := r.gitOutput(s.template(), nil, "config", key, value); err != nil {
			return nil, err
		}
	}
	if err := s.listSpecialFiles(commit); err != nil {
		return nil, err
	}
	objects, shared := filepath.Join(s.template(), ".git", "objects"), filepath.Join(dir, "objects")
	if err := os.Rename(objects, shared); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(objects, "info"), 0o700); err != nil {
		return nil, err
	}
	return s, os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(filepath.ToSlash(shared)+"\n"), 0o600)
}

// template returns the folder that each copy starts as.
func (s *seed) template() string { return filepath.Join(s.dir, "template") }

// copyCommit copies the commit with its past or, if that cannot be had without the tasks file, its files alone. It
// returns the commit to check out.
func (s *seed) copyCommit(commit string, tasksFile secret) (head string, err error) {
	r := s.source
	if r.pastHolds(commit, tasksFile) {
		s.lacks = append(s.lacks, "the history, because the tasks file is in it")
	} else if err := s.copyPast(commit); err == nil {
		return commit, nil
	} else {
		s.lacks = append(s.lacks, "the history, because this clone has only part of it")
	}
	tree, err := r.gitOutput(r.Root, nil, "rev-parse", commit+"^{tree}")
	if err != nil {
		return "", err
	}
	if err := r.copyObjects(tree, s.template()); err != nil {
		return "", err
	}
	return s.commitWithout(tree, tasksFile)
}

func (s *seed) copyPast(commit string) error {
	// A shallow clone lists the commits at which its past ends.
	if ends, err := os.ReadFile(s.source.gitPath("shallow")); err == nil {
		if err := os.WriteFile(filepath.Join(s.template(), ".git", "shallow"), ends, 0o600); err != nil {
			return err
		}
	}
	return s.source.copyObjects(commit, s.template())
}

func (r Repository) gitPath(name string) string {
	return r.ask("rev-parse", "--path-format=absolute", "--git-path", name)
}

// commitWithout commits a tree without the tasks file, and then drops every object that the new commit lacks.
func (s *seed) commitWithout(tree string, tasksFile secret) (commit string, err error) {
	run := func(args ...string) (output string) {
		if err == nil {
			output, err = s.source.gitOutput(s.template(), nil, args...)
		}
		return output
	}
	run("read-tree", tree)
	for _, path := range tasksFile.pathsIn(run("ls-tree", "-r", "-z", tree)) {
		run("update-index", "--force-remove", "--", path)
	}
	commit = run("commit-tree", "-m", "The start of a trial", run("write-tree"))
	run("update-ref", "HEAD", commit)
	run("repack", "-a", "-d", "--quiet", "--window=0")
	return commit, err
}

// listSpecialFiles finds the links, the submodules and the large files.
func (s *seed) listSpecialFiles(commit string) error {
	listing, err := s.source.gitOutput(s.source.Root, nil, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(listing, "\x00") {
		details, path, _ := strings.Cut(entry, "\t")
		if strings.HasPrefix(details, "120000 ") {
			s.links = append(s.links, path)
		} else if head, isSubmodule := strings.CutPrefix(details, "160000 commit "); isSubmodule {
			if err := s.addSubmodule(path, head); err != nil {
				return err
			}
		}
	}
	if strings.Contains(listing, ".gitattributes") {
		s.listLargeFiles(commit)
	}
	return nil
}

func (s *seed) addSubmodule(path, commit string) (err error) {
	module := Repository{Root: filepath.Join(s.source.Root, path), Environ: s.source.Environ}
	gitDir, _ := os.Lstat(filepath.Join(module.Root, ".git")) // nil if it is missing
	if gitDir == nil || !filepath.IsLocal(path) || module.ask("cat-file", "-t", commit) != "commit" {
		s.lacks = append(s.lacks, "the submodule "+path+", which is not checked out")
		return nil
	}
	s.submodules[path], err = module.newSeed(filepath.Join(s.dir, hashOf(path)), commit, s.tasksFile)
	return err
}

func (s *seed) listLargeFiles(commit string) {
	const hashLine = "^oid sha256:([0-9a-f]{64})$"
	objects := filepath.Join(s.source.ask("rev-parse", "--path-format=absolute", "--git-common-dir"), "lfs", "objects")
	pointer := regexp.MustCompile(`(?m)^` + commit + `:(.*)\x00` + hashLine[1:])
	found := s.source.ask("grep", "-zIE", "--no-line-number", "--no-column", "--no-color", "-e", hashLine, commit)
	for _, match := range pointer.FindAllStringSubmatch(found, -1) {
		path, hash := match[1], match[2]
		content := filepath.Join(objects, hash[:2], hash[2:4], hash)
		if _, err := os.Stat(content); err == nil {
			s.largeFiles[path] = content
		} else {
			s.lacks = append(s.lacks, "the content of "+path+", which Git LFS has not fetched")
		}
	}
}

// checkOut makes dir a copy of the seed, with its files. It leaves out each link that leads out of the copy, and
// returns their paths.
func (s *seed) checkOut(dir string) (leftOut []string, err error) {
	if err := os.CopyFS(dir, os.DirFS(s.template())); err != nil {
		return nil, err
	}
	if _, err := s.source.gitOutput(dir, nil, "reset", "--hard", "--quiet"); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, link := range s.links {
		if _, err := root.Stat(link); err != nil && !errors.Is(err, fs.ErrNotExist) {
			leftOut = append(leftOut, link)
		}
	}
	changed := slices.Concat(leftOut, slices.Collect(maps.Keys(s.largeFiles)))
	for _, link := range leftOut {
		err = errors.Join(err, root.Remove(link))
	}
	for path, content := range s.largeFiles {
		err = errors.Join(err, copyInto(root, path, content))
	}
	for path, module := range s.submodules {
		_, moduleErr := module.checkOut(filepath.Join(dir, path))
		err = errors.Join(err, moduleErr)
	}
	if len(changed) > 0 && err == nil {
		paths := strings.NewReader(strings.Join(changed, "\x00") + "\x00")
		_, err = s.source.gitOutput(dir, paths, "update-index", "--assume-unchanged", "-z", "--stdin")
	}
	return leftOut, err
}

func copyInto(root *os.Root, path, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }() // it was only read
	target, err := root.Create(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
