package generator_test

import (
	"flag"
	"os"
	"testing"

	"gsd-install/internal/testkit"
)

// TestMain seeds the property tests. Pass -rapid.seed to try other inputs.
func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "443") != nil || flag.Set("rapid.nofailfile", "true") != nil ||
		flag.Set("rapid.checks", testkit.Checks) != nil {
		os.Exit(1)
	}
	os.Exit(m.Run())
}
