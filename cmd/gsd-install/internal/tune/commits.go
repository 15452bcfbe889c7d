package tune

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gsd-install/hosts/host"
)

// This file works out the commit and the branches as a logged spawn saw them.

// findCommits gives each spawn the whole hash of its commit. One whose log names none gets the reflog's.
func (r *hostRunner) findCommits(spawns []*pastSpawn) {
	reflogs := map[string][]reflogEntry{}
	var names []string
	for _, spawn := range spawns {
		if spawn.Commit == "" {
			if _, isRead := reflogs[spawn.tree]; !isRead {
				reflogs[spawn.tree] = Repository{spawn.tree, r.repository.Environ}.reflog()
			}
			entry := checkedOutAt(reflogs[spawn.tree], spawn.Time)
			spawn.Commit, spawn.since = entry.commit, entry.time
		}
		names = append(names, spawn.Commit+"^{commit}")
	}
	for i, hash := range r.repository.resolve(names) {
		if spawns[i].Commit = hash; hash == "" {
			spawns[i].meet(host.LostCommit)
		}
	}
}

// A reflogEntry is a commit, and the second in which it was checked out.
type reflogEntry struct {
	commit string
	time   time.Time
}

// reflog returns the commits that have been checked out, the newest first.
func (r Repository) reflog() (entries []reflogEntry) {
	for line := range strings.Lines(r.ask("log", "--walk-reflogs", "--date=unix", "--format=%H %gd", "HEAD", "--")) {
		commit, selector, _ := strings.Cut(strings.TrimSpace(line), " HEAD@{")
		if seconds, err := strconv.ParseInt(strings.TrimSuffix(selector, "}"), 10, 64); err == nil {
			entries = append(entries, reflogEntry{commit, time.Unix(seconds, 0)})
		}
	}
	return entries
}

// checkedOutAt returns the entry that was current at a time, or the zero value. An entry of the same second may be
// later, so it counts only if there is none before it.
func checkedOutAt(reflog []reflogEntry, when time.Time) (current reflogEntry) {
	for _, entry := range reflog {
		if entry.time.Unix() <= when.Unix() {
			current = entry
		}
		if entry.time.Unix() < when.Unix() {
			break
		}
	}
	return current
}

// resolve returns the hash of each named object, or "" for one that the repository lacks. No name may have a line end.
func (r Repository) resolve(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	hashes := make([]string, len(names))
	input := strings.NewReader(strings.Join(names, "\n") + "\n")
	output, _ := r.gitOutput(r.Root, input, "cat-file", "--batch-check=%(objectname)", "--buffer") // then all are missing
	for i, line := range strings.Split(output, "\n") {
		if i < len(names) && !strings.Contains(line, " ") {
			hashes[i] = line
		}
	}
	return hashes
}

// mainBranches are the names that an agent may compare its work with, whatever its log shows.
const mainBranches = "main master develop origin/HEAD origin/main origin/master"

// commitsThen returns the commit that each name stood for at its spawn's time, or "" if that is not known. A branch
// goes by its reflog, and a tag or a hash is taken not to move.
func (r Repository) commitsThen(names []string, times []time.Time) []string {
	var queries []string
	targets := map[string]string{}
	for i, name := range names {
		// A remote's HEAD only points to a branch, whose reflog is the one that knows.
		if strings.HasSuffix(name, "/HEAD") {
			if targets[name] == "" {
				targets[name] = cmp.Or(r.ask("symbolic-ref", "--quiet", "refs/remotes/"+name), name)
			}
			name = targets[name]
		}
		query := fmt.Sprintf("%s@{%d}", name, times[i].Unix())
		if regexp.MustCompile(`^[0-9a-f]{7,}$`).MatchString(name) {
			query = name
		}
		queries = append(queries, "refs/tags/"+name+"^{commit}", query)
	}
	hashes := make([]string, len(names))
	for i, hash := range r.resolve(queries) {
		hashes[i/2] = cmp.Or(hashes[i/2], hash)
	}
	return hashes
}

// findRevisions leaves out each spawn that looked at a commit which its copy would lack. A copy has only its own past,
// so a branch that had gone its own way is there as the point at which it left.
func (r *hostRunner) findRevisions(spawns []*pastSpawn) {
	type use struct {
		host.Revision
		by *pastSpawn
	}
	var uses []use
	var names []string
	var times []time.Time
	for _, spawn := range spawns {
		for _, revision := range spawn.Revisions {
			if spawn.Obstacle == "" && revision.Name != spawn.Branch {
				uses, names, times = append(uses, use{revision, spawn}), append(names, revision.Name), append(times, spawn.Time)
			}
		}
	}
	bases := map[[2]string]string{}
	for i, hash := range r.repository.commitsThen(names, times) {
		use := uses[i]
		pair := [2]string{hash, use.by.Commit}
		if _, isKnown := bases[pair]; !isKnown && hash != "" {
			bases[pair] = r.repository.ask("merge-base", hash, use.by.Commit)
		}
		isBase := use.IsBase || slices.Contains(strings.Fields(mainBranches), use.Name)
		if isGone := bases[pair] == ""; isGone && (use.IsCertain || isBase) || !isGone && bases[pair] != hash && !isBase {
			use.by.meet(host.LostDiff)
		}
	}
}

// addBranches gives a copy the spawn's own branch, and those that it may compare with.
func (r *hostRunner) addBranches(copyRoot string, spawn *pastSpawn) error {
	git := func(args ...string) error {
		_, err := r.repository.gitOutput(copyRoot, nil, args...)
		return err
	}
	err := git("branch", "--move", "--force", "trial")
	if spawn.Branch != "" && spawn.Branch != "HEAD" {
		_ = git("branch", "--move", "--force", "--", spawn.Branch) // a name that git refuses is not needed
	}
	names := strings.Fields(mainBranches)
	for _, revision := range spawn.Revisions {
		names = append(names, revision.Name)
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for i, hash := range r.repository.commitsThen(names, slices.Repeat([]time.Time{spawn.Time}, len(names))) {
		if hash == "" || names[i] == spawn.Branch || strings.HasPrefix(hash, names[i]) {
			continue
		}
		if base := r.repository.ask("merge-base", hash, spawn.Commit); base != "" {
			_ = git("update-ref", "refs/heads/"+names[i], base) // a copy with no past cannot have it
		}
	}
	return err
}
