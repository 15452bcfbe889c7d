package hosts

// MadeUp gives a host that has nothing optional.
func MadeUp() *Host {
	return define(Host{
		ID:       "made-up",
		Title:    "Made Up",
		LocalDir: ".made-up",
		Suffix:   ".md",
		home:     homeFolder{path: ".made-up"},
		format:   markdown{},
		dialect:  basic{},
	})
}
