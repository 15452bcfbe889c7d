package inventory

import "gsd-install/generator/entry"

// indexAdoptions builds f.adoptions, so that adoptionOf need not scan every adoption for every file.
func (f *Folder) indexAdoptions() {
	f.adoptions = map[string][]int{}
	for i, adoption := range f.Manifest.Adoptions {
		for _, key := range []string{adoption.Agent, adoption.Fingerprint, adoption.Path} {
			f.adoptions[key] = append(f.adoptions[key], i)
		}
	}
}

// adoptionOf returns the adoption that best matches the agent in a file, even if the file or the agent has been
// renamed. It returns nil if none matches.
func (f *Folder) adoptionOf(agent HostAgent, content []byte) *entry.Adoption {
	if len(f.Manifest.Adoptions) == 0 {
		return nil
	}
	fingerprint := entry.Fingerprint(f.Host, string(content))
	var best *entry.Adoption
	bestScore := 0
	for _, key := range []string{agent.Relative, agent.Name, fingerprint} {
		for _, i := range f.adoptions[key] {
			adoption := &f.Manifest.Adoptions[i]
			if score := f.matchScore(*adoption, agent, fingerprint); score > bestScore {
				best = adoption
				bestScore = score
			}
		}
	}
	return best
}

// matchScore returns how well an adoption matches the agent, or 0 if it belongs to another agent. The same text counts
// most, then the presence of our keys, then the same name, and then the same path.
func (f *Folder) matchScore(adoption entry.Adoption, agent HostAgent, fingerprint string) int {
	hasSamePath := adoption.Path == agent.Relative
	if agent.Problem != nil {
		return oneIf(hasSamePath) // only the path is known of a file that cannot be read
	}
	hasSameName := adoption.Agent == agent.Name
	hasSameText := adoption.Fingerprint == fingerprint
	hasOurKeys := adoption.IsApplied(f.Host, agent.File)
	// An adoption from an older manifest has no fingerprint, so its path must do instead.
	matchesOldEntry := hasSamePath && adoption.Fingerprint == ""
	// Any file lacks a key that we removed, so only a value of ours shows that this one is the same agent.
	isRenamed := hasOurKeys && hasSameText && adoption.HasValueInFile(f.Host) || hasOurKeys && matchesOldEntry
	if agent.Rejection != "" { // its name may be only that of its file
		hasSameName = hasSameName && (hasSameText || hasOurKeys && adoption.HasValueInFile(f.Host))
	}
	if !hasSameName && !isRenamed {
		return 0
	}
	if !hasSamePath && f.isStillAtItsPath(adoption) {
		return 0
	}
	return 8*oneIf(hasSameText) + 4*oneIf(hasOurKeys) + 2*oneIf(hasSameName) + oneIf(hasSamePath)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// isStillAtItsPath reports whether the adopted agent is still in the file that the adoption records. If so, neither a
// copy nor another agent of the same name can take over the adoption. A file that does not parse is assumed to be the
// agent still.
func (f *Folder) isStillAtItsPath(adoption entry.Adoption) bool {
	content, err := f.disk.ReadFile(f.Path(adoption.Path))
	if err != nil {
		return false
	}
	if f.disk.Respell(f.Path(adoption.Path)) != f.Path(adoption.Path) {
		return false // the disk ignores letter case, and the file has been renamed
	}
	file, err := f.Host.Read(content)
	name, _ := f.Host.NameOf(file, adoption.Path)
	return err != nil || name == adoption.Agent
}
