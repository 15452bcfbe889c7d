package governance_test

import (
	"testing"

	"gsd-install/internal/testkit"
)

func TestMain(m *testing.M) {
	testkit.SeedProperties(testkit.Cases(600, 2000))
	m.Run()
}
