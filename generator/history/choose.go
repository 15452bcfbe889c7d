package history

import (
	"bytes"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator/store"
)

// This file chooses the steps that undo takes, and follows a home folder or a project that has moved.

// Steps returns an iterator over the steps that undo comes to in the project, the newest first. These are the project's
// own steps, and those that changed only global files. One that has an Obstacle must not be passed over in silence.
func (h History) Steps(project string) iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		files, err := h.stepFiles()
		if err != nil {
			yield(Step{}, err)
			return
		}
		for i, file := range files {
			step, applies, err := h.stepFor(project, file, files[i+1:])
			if applies && !yield(step, err) {
				return
			}
		}
	}
}

// stepFor returns the step in the file, and reports whether undo comes to it in the project.
func (h History) stepFor(project string, file stepFile, older []stepFile) (Step, bool, error) {
	step, err := h.read(file)
	isElsewhere := !step.isFor(project)
	isEmpty := len(step.Files)+len(step.unlisted) == 0 && !step.IsUnrecorded()
	switch {
	case err != nil:
		return step, !isElsewhere, err
	case isEmpty:
		return step, false, nil
	case file.status == pruned && !h.hasStep(older, func(other Step) bool { return other.isFor(project) }):
		return step, false, nil // nothing is left that could be taken in its place
	case isElsewhere:
		return step, project != "" && h.followProject(&step, project, older), nil
	case file.status == pruned:
		step.Obstacle = "it is too old for the history to have kept it"
	case file.status == lost:
		step.Obstacle = "it could not be recorded"
	}
	return step, true, nil
}

// isFor reports whether the step is the project's own, or a global one.
func (s Step) isFor(project string) bool {
	if s.Project != "" {
		return s.Project == project
	}
	// The name of the file tells the project even if its content does not.
	return slices.Contains([]string{"", ownerOf(""), ownerOf(project)}, s.stored.owner)
}

// hasStep reports whether one of the files has a recorded step that matches.
func (h History) hasStep(files []stepFile, matches func(Step) bool) bool {
	return slices.ContainsFunc(files, func(file stepFile) bool {
		step, _ := h.read(file) // the records before any damage are enough
		return file.status == recorded && matches(step)
	})
}

// followProject reports whether a step that was made in another folder concerns this project, which may be that folder
// renamed or copied. For a rename it moves the step's paths here. If that is not certain, it sets an Obstacle.
func (h History) followProject(step *Step, project string, older []stepFile) bool {
	from := step.Project
	isGone := !h.Disk.IsDir(from)
	present, matching, expected := h.compareWith(*step, project)
	isAsLeft := expected > 0 && matching == expected
	mayBeThis := isAsLeft || isGone && (present > 0 || expected == 0)
	// A project that had steps of its own before this one was made is another project.
	if !mayBeThis || h.hasStep(older, func(other Step) bool { return other.Project == project }) {
		return false
	}
	const advice = "run undo in your home folder to take back a step of your global files"
	switch {
	case isGone && isAsLeft:
		step.move(from, project)
	case isGone:
		step.Obstacle = "it was made in " + from + ", which is gone; if that is this project, move it back, or else " + advice
	case !h.hasStep(older, func(other Step) bool { return other.isFor(project) }):
		return false
	default:
		step.Obstacle = "it was made in " + from + ", of which this project seems to be a copy; " + advice
	}
	return true
}

// compareWith looks in the project for the files that the step left in its own. It returns how many it left, how many
// of those the project has, and how many of them are as the step left them.
func (h History) compareWith(step Step, project string) (present, matching, expected int) {
	var buffer bytes.Buffer
	for _, file := range step.Files {
		left := file.afters[len(file.afters)-1]
		if !store.IsInside(file.Path, step.Project) || left.Kind == "" {
			continue
		}
		expected++
		now, _ := h.inspect(moved(file.Path, step.Project, project), &buffer) // what cannot be read does not match
		if now.Kind != "" {
			present++
		}
		if now.equal(left) {
			matching++
		}
	}
	return present, matching, expected
}

// moved returns the place that path has once the folder from has become to.
func moved(path, from, to string) string {
	relative, err := filepath.Rel(from, path)
	if path == "" || err != nil || !filepath.IsLocal(relative) {
		return path
	}
	return filepath.Join(to, relative)
}

// move gives the step's paths the places that they have once the folder from has become to.
func (s *Step) move(from, to string) {
	s.Project = moved(s.Project, from, to)
	moveFiles(s.Files, from, to)
	moveFiles(s.unlisted, from, to)
}

func moveFiles(files []File, from, to string) {
	for i := range files {
		files[i].Path = moved(files[i].Path, from, to)
	}
}

func (h History) realDir() string {
	dir, _ := store.Follow(h.Disk, h.Dir)
	return dir
}

func (h History) realHome() string {
	if h.Home == "" {
		return ""
	}
	home, _ := store.Follow(h.Disk, h.Home)
	return home
}

// followHome moves the step's paths to this home folder, if it was recorded in another. If that other folder is still
// there, this is a copy, from which nothing outside may be changed.
func (h History) followHome(step *Step, files []File) {
	home := h.realHome()
	from := step.home
	if step.dir == "" {
		from = h.guessHome(*step, files)
	}
	if from == "" || home == "" || from == home {
		return
	}
	isOutside := func(file File) bool { return !store.IsInside(file.Path, from) && !store.IsInside(file.Path, step.dir) }
	switch {
	case step.dir == h.realDir() && h.Disk.IsDir(from):
		step.Obstacle = "it was made with the home folder " + from + "; undo it from there"
		return
	case h.Disk.IsDir(from) && slices.ContainsFunc(files, isOutside):
		step.Obstacle = "it changed files outside " + from + ", of which this home folder is a copy; undo it from there"
	}
	step.Project = moved(step.Project, from, home)
	moveFiles(files, from, home)
}

// guessHome returns the home folder in which an earlier release recorded a step, or "" if nothing suggests another than
// this one. That is a folder above one of the files which has the same step, or which is gone while this one has the
// file.
func (h History) guessHome(step Step, files []File) string {
	home := h.realHome()
	stepPath, err := filepath.Rel(h.Home, step.stored.path)
	if home == "" || err != nil || !filepath.IsLocal(stepPath) {
		return ""
	}
	for _, file := range files {
		if store.IsInside(file.Path, home) {
			return ""
		}
		for dir := filepath.Dir(file.Path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			isOriginal := h.Disk.Exists(filepath.Join(dir, stepPath))
			hasMoved := isDotEntry(file.Path, dir) && !h.Disk.Exists(dir) && h.Disk.Exists(moved(file.Path, dir, home))
			if isOriginal || hasMoved && dir != step.Project {
				return dir
			}
		}
	}
	return ""
}

// isDotEntry reports whether path is in a hidden folder directly below dir, as the hosts' folders are below a home.
func isDotEntry(path, dir string) bool {
	return strings.HasPrefix(path, dir+string(filepath.Separator)+".")
}
