package tune

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// copies makes the folders that trials run in. It uses the real filesystem, because the programs that run there do.
type copies struct {
	repository Repository
	// tempDir is where they are made, and startDir is the working directory of every program, relative to a copy.
	tempDir, startDir string
	// tasksFile is the real path of the tasks file, or "". Its checks give the answers away, so no copy holds it.
	tasksFile string
	// needsShortTemp reports whether each place must have a temporary folder with a short path.
	needsShortTemp bool
	// warn is told what the copies lack. It is called from several goroutines.
	warn func(string)

	mutex         sync.Mutex // guards the fields below
	dir, shortDir string
	seeds         map[string]*seed // by commit
}

// A place is the folders of one trial.
type place struct {
	// root has all of the others but the seed, and all is the folder of every place.
	root, all, seed string
	// shortTemp is outside root, and may be empty.
	shortTemp string
	// start is the working directory of every program, relative to the copy.
	start string
}

func (p place) copy() string    { return filepath.Join(p.root, "copy") }
func (p place) dir() string     { return filepath.Join(p.copy(), p.start) }
func (p place) scratch() string { return filepath.Join(p.root, "scratch") }
func (p place) shared() string  { return filepath.Join(p.root, "shared") }
func (p place) private() string { return filepath.Join(p.root, "private") }

func (p place) remove() error { return removeAll(p.root, p.shortTemp) }

// inFreshCopy makes a place with a copy of the repository as the task needs it, calls work, and then removes the place.
func (c *copies) inFreshCopy(task Task, work func(place) error) (err error) {
	seed, err := c.seedOf(task.Commit)
	if err != nil {
		return fmt.Errorf("cannot copy the repository: %w", err)
	}
	p, err := c.newPlace()
	if err != nil {
		return err
	}
	p.seed, p.start = seed.dir, c.startDir
	if task.spawn != nil {
		p.start = task.spawn.relative(task.spawn.Dir)
	}
	defer func() { err = errors.Join(err, p.remove()) }()
	links, err := seed.checkOut(p.copy())
	if err != nil {
		return fmt.Errorf("cannot copy the repository: %w", err)
	}
	for _, link := range links {
		c.warn("the copies lack the link " + link + ", which leads out of the repository")
	}
	if err := os.MkdirAll(p.dir(), 0o700); err != nil {
		return err
	}
	return work(p)
}

// newPlace makes the folders of a place, apart from its copy. The caller must remove them.
func (c *copies) newPlace() (p place, err error) {
	if p.all, err = c.root(); err != nil {
		return p, err
	}
	if p.root, err = os.MkdirTemp(p.all, ""); err != nil {
		return p, err
	}
	if c.needsShortTemp {
		if p.shortTemp, err = os.MkdirTemp(c.shortDir, ""); err != nil {
			return p, err
		}
	}
	return p, errors.Join(os.Mkdir(p.scratch(), 0o700), os.Mkdir(p.shared(), 0o700), os.Mkdir(p.private(), 0o700))
}

// root returns the temporary folder of all seeds and places, and creates it on first use.
func (c *copies) root() (string, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.dir == "" {
		dir, err := os.MkdirTemp(c.tempDir, "gsd-install-tune-")
		if err != nil {
			return "", err
		}
		resolved, _ := filepath.EvalSymlinks(dir) // the hosts' logs have paths with their links resolved
		c.dir = cmp.Or(resolved, dir)
		c.seeds = map[string]*seed{}
	}
	var err error
	if c.needsShortTemp && c.shortDir == "" {
		c.shortDir, err = os.MkdirTemp("/tmp", "gsd")
	}
	return c.dir, err
}

// seedOf returns the commit's seed, and creates it on first use.
func (c *copies) seedOf(commit string) (*seed, error) {
	root, err := c.root()
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.seeds[commit] == nil {
		created, err := c.repository.newSeed(filepath.Join(root, commit), commit, c.tasksFile)
		if err != nil {
			return nil, err
		}
		for _, lack := range created.lacks {
			c.warn("the copies lack " + lack)
		}
		c.seeds[commit] = created
	}
	return c.seeds[commit], nil
}

// Close removes the seeds, and any copy that is left.
func (c *copies) Close() error { return removeAll(c.dir, c.shortDir) }

// removeAll is like os.RemoveAll, but also removes folders that a trial has made read-only, as Go does in its module
// cache.
func removeAll(roots ...string) (err error) {
	for _, root := range roots {
		if os.RemoveAll(root) == nil {
			continue
		}
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700) // if this fails, RemoveAll reports it
			}
			return nil
		})
		err = errors.Join(err, os.RemoveAll(root))
	}
	return err
}
