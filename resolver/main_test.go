package resolver_test

import (
	"testing"

	"gsd-install/internal/testkit"
)

func TestMain(m *testing.M) {
	testkit.SeedProperties(500)
	m.Run()
}
