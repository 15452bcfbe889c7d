package resolver_test

import (
	"flag"
	"os"
	"testing"
)

// TestMain seeds the property tests. Pass -rapid.seed to try other inputs.
func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "443") != nil || flag.Set("rapid.nofailfile", "true") != nil ||
		flag.Set("rapid.checks", "500") != nil {
		os.Exit(1)
	}
	os.Exit(m.Run())
}
