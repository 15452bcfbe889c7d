package host

import (
	"testing"

	"gsd-install/resolver"
)

func TestAnEffortIsSafeOnListedModelsOrElseOnAllButTheUnsafe(t *testing.T) {
	listing := func(levels resolver.Ladder, isListed bool) func(resolver.Model) (resolver.Ladder, bool) {
		return func(resolver.Model) (resolver.Ladder, bool) { return levels, isListed }
	}
	for name, c := range map[string]struct {
		models Models
		want   bool
	}{
		"no lists":             {Models{}, true},
		"listed":               {Models{IsSafeOnlyIfListed: true, Listed: listing(resolver.Levels(), true)}, true},
		"not listed":           {Models{IsSafeOnlyIfListed: true, Listed: listing(nil, false)}, false},
		"unsafe":               {Models{Unsafe: []string{"*m-1"}}, false},
		"not among the unsafe": {Models{Unsafe: []string{"other"}}, true},
		"listed with no level": {Models{IsSafeOnlyIfListed: true, Listed: listing(resolver.Ladder{}, true)}, false},
	} {
		equal(t, name, (&Host{Models: c.models}).TakesEffortSafely("vendor/M-1"), c.want)
	}
}

func TestAKnownModelMayHaveADate(t *testing.T) {
	h := &Host{Models: Models{Known: "alpha  beta-2\n12345678"}}
	for model, want := range map[resolver.Model]bool{
		"alpha":               true,
		"beta-2":              true,
		"beta-2[1m]":          false,
		"beta-2-20250514":     true,
		"beta-2@20250514":     false,
		"beta-2-20250514[1m]": false,
		"12345678":            true,
		"beta":                false,
		"beta-2-2025051":      false,
		"beta-2-202505140":    false,
		"beta-2-2025x514":     false,
		"":                    false,
	} {
		equal(t, string(model), KnowsModel(h, model), want)
	}
}

func TestAModelInARequestIsComparedWithTheNameThatWasAskedFor(t *testing.T) {
	withIDs := &Host{Models: Models{ID: func(name resolver.Model) resolver.Model {
		if name == "best" {
			return "acme-large-9"
		}
		return name
	}}}
	for name, c := range map[string]struct {
		host       *Host
		name, sent resolver.Model
		want       bool
	}{
		"equal":                      {toy(), "acme-4", "acme-4", true},
		"another version":            {toy(), "acme-4", "acme-5", false},
		"a version is not an alias":  {toy(), "acme-4", "acme-4-5", false},
		"letter case":                {toy(), "Acme-4", "acme-4", true},
		"dots for dashes":            {toy(), "acme-4.5", "acme-4-5", true},
		"a provider":                 {toy(), "vendor/acme-4", "acme-4", true},
		"suffixes":                   {toy(), "acme-4[1m]", "acme-4-20250514", true},
		"an alias":                   {toy(), "large", "acme-large-4", true},
		"an alias with a size":       {toy(), "large[1m]", "acme-large-4", true},
		"an alias of another family": {toy(), "small", "acme-large-4", false},
		"nothing was sent":           {toy(), "", "", false},
		"the host's ID":              {withIDs, "best", "acme-large-9", true},
		"not the host's ID":          {withIDs, "best", "acme-large-8", false},
		"an alias despite IDs":       {withIDs, "large", "acme-large-8", true},
	} {
		equal(t, name, IsModel(c.host, c.name, c.sent), c.want)
	}
}
