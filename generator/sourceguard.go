package generator

import "slices"

// allowSource asks the guard about a source on this machine. typed is empty if the source comes only from a manifest.
func (s Selection) allowSource(f *folder, location, typed string) error {
	if s.Guard == nil {
		return nil
	}
	return s.Guard.AllowSource(location, f.AgentsDir(), typed != "" || !f.IsLocal()) // a global manifest is the user's
}

// allowTemplates asks the guard about the templates that the folder would get from each source that is a path.
func (s Selection) allowTemplates(f *folder, c *collection) error {
	if s.Guard == nil {
		return nil
	}
	used := c.set.Templates
	if len(c.set.BaseSources()) > 0 {
		used = slices.Concat(used, c.set.Unchosen) // the text of a base is copied too
	}
	isLink := map[string]bool{}
	for _, link := range c.set.Links {
		isLink[link] = true
	}
	for i, source := range c.remembered.Sources {
		if !isPath(source.Name) {
			continue
		}
		var files, links []string
		for _, t := range used {
			if t.Source != i {
				continue
			}
			file, _ := f.locate(t.Path) // the source has been located already
			files = append(files, file)
			if isLink[t.Path] {
				links = append(links, file)
			}
		}
		location, _ := f.locate(source.Name)
		if err := s.Guard.AllowTemplates(location, f.AgentsDir(), files, links); err != nil {
			return err
		}
	}
	return nil
}
