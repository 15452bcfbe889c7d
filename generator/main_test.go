package generator_test

import (
	"testing"

	"gsd-install/internal/testkit"
)

func TestMain(m *testing.M) {
	testkit.SeedProperties(testkit.Cases(25, 150))
	m.Run()
}
