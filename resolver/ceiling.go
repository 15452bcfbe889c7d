package resolver

// A Ceiling is the highest level that any agent may run at. The zero value is no ceiling.
type Ceiling struct {
	Sourced[Effort]

	// projectFile is the project's config, if the user has a ceiling of their own that this file must not get around.
	projectFile string
}

// Ceiling returns the lowest effort.ceiling of the config files.
func (c *Config) Ceiling() Ceiling {
	var ceiling Ceiling
	for _, file := range c.files() {
		if file.ceiling.IsSet() && ceiling.Allows(file.ceiling.Value) && file.ceiling.Value != ceiling.Value {
			ceiling.Sourced = file.ceiling
		}
	}
	if c.hasUsersCeiling() {
		ceiling.projectFile = c.project.path
	}
	return ceiling
}

// Allows reports whether the level is at or below the ceiling.
func (c Ceiling) Allows(level Effort) bool {
	return !c.IsSet() || level.Rank() <= c.Value.Rank()
}

// Limit returns the ceiling in place of a level that is above it, and any other level unchanged.
//
// A level from a flag is final. A project's inherit counts as above the user's own ceiling, because the session may be.
func (c Ceiling) Limit(level Sourced[Effort]) Sourced[Effort] {
	if level.Source.Kind == Flag {
		return level
	}
	isProjectsInherit := level.Value == Inherit && c.projectFile != "" && level.Source.File == c.projectFile
	if isProjectsInherit || !c.Allows(level.Value) {
		return c.Sourced
	}
	return level
}

// IsExceededBy reports whether sending the level breaks the ceiling. Low never does, because few models take less.
func (c Ceiling) IsExceededBy(level Effort) bool {
	return !c.Allows(level) && level.Rank() > Low.Rank()
}
