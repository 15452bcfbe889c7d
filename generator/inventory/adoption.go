package inventory

import "gsd-install/generator/entry"

func (f *Folder) indexAdoptions() {
	f.adoptions = map[string][]int{}
	for i, adoption := range f.Manifest.Adoptions {
		for _, key := range []string{adoption.Agent, adoption.Fingerprint, adoption.Path} {
			f.adoptions[key] = append(f.adoptions[key], i)
		}
	}
}

// adoptionOf finds the adoption of the agent in a file, wherever that has moved, or gives nil.
func (f *Folder) adoptionOf(agent HostAgent, content []byte) *entry.Adoption {
	if len(f.Manifest.Adoptions) == 0 {
		return nil
	}
	fingerprint := entry.Fingerprint(f.Host, string(content))
	var best *entry.Adoption
	bestLikeness := 0
	for _, key := range []string{agent.Relative, agent.Name, fingerprint} {
		for _, i := range f.adoptions[key] {
			adoption := &f.Manifest.Adoptions[i]
			if likeness := f.likeness(*adoption, agent, fingerprint); likeness > bestLikeness {
				best = adoption
				bestLikeness = likeness
			}
		}
	}
	return best
}

// likeness says how surely an adoption is this agent's. It is 0 if it is another's.
func (f *Folder) likeness(adoption entry.Adoption, agent HostAgent, fingerprint string) int {
	isInPlace := adoption.Path == agent.Relative
	if agent.Problem != nil {
		return count(isInPlace) // nothing else is known of a file that cannot be read
	}
	isNamesake := adoption.Agent == agent.Name
	isAlike := adoption.Fingerprint == fingerprint
	hasOurKeys := adoption.IsApplied(f.Host, agent.File)
	isTheAgent := isNamesake || hasOurKeys && (isAlike || isInPlace && adoption.Fingerprint == "")
	if !isTheAgent || !isInPlace && f.stillLiesAtItsPath(adoption) {
		return 0
	}
	return 8*count(isAlike) + 4*count(hasOurKeys) + 2*count(isInPlace) + count(isNamesake)
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// stillLiesAtItsPath keeps a copy, or a namesake, from taking an agent's adoption.
func (f *Folder) stillLiesAtItsPath(adoption entry.Adoption) bool {
	content, err := f.disk.ReadFile(f.Path(adoption.Path))
	if err != nil {
		return false
	}
	file, err := f.Host.Read(content)
	name, _ := f.Host.NameOf(file, adoption.Path)
	return err != nil || name == adoption.Agent
}
