package tune

import (
	"slices"
	"testing"
	"time"
)

func TestANameStandsForTheCommitThatItDidThen(t *testing.T) {
	t.Parallel()
	origin := newCheckout(t, t.TempDir())
	first := origin.commit("first")
	origin.run("branch", "--move", "main")
	origin.run("tag", "v1")

	// A clone gives origin/HEAD a reflog of its own, which a fetch does not add to.
	c := checkout{Repository{Root: t.TempDir(), Environ: origin.Environ}, t}
	runOn := func(date string, args ...string) {
		cmd := c.git(c.Root, nil, args...)
		cmd.Env = append(cmd.Env, "GIT_COMMITTER_DATE="+date)
		c.check(cmd.Run())
	}
	runOn("2026-01-01T00:00:00Z", "clone", origin.Root, ".")
	origin.commit("second")
	runOn("2026-03-01T00:00:00Z", "fetch")

	names := []string{"origin/main", "origin/HEAD", "v1", first[:8], "gone"}
	then := slices.Repeat([]time.Time{time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC)}, len(names))
	if got := c.commitsThen(names, then); !slices.Equal(got, []string{first, first, first, first, ""}) {
		t.Errorf("the commits are %q, and the first is %s", got, first)
	}
}
