package tune

import (
	"slices"
	"testing"
	"time"
)

func TestANameStandsForTheCommitThatItDidThen(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, t.TempDir())
	moveTo := func(commit, date string) {
		c.Environ = append(c.Environ, "GIT_COMMITTER_DATE="+date)
		c.run("update-ref", "refs/remotes/origin/main", commit)
	}
	first := c.commit("first")
	moveTo(first, "2026-01-01T00:00:00Z")
	c.run("tag", "v1")
	c.run("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
	moveTo(c.commit("second"), "2026-03-01T00:00:00Z")

	names := []string{"origin/main", "origin/HEAD", "v1", first[:8], "gone"}
	then := slices.Repeat([]time.Time{time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC)}, len(names))
	if got := c.commitsThen(names, then); !slices.Equal(got, []string{first, first, first, first, ""}) {
		t.Errorf("the commits are %q, and the first is %s", got, first)
	}
}
