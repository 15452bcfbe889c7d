package entry

import "gsd-install/hosts/host"

// An ExtensionFile is one file of the spawn-time extension.
type ExtensionFile struct {
	SHA256 string `json:"sha256"`
	// Program is the one that the extension asks.
	Program string `json:"program"`
}

// IsApplied says that a file is the one that the entry describes, line ends aside.
func (e ExtensionFile) IsApplied(content []byte) bool { return Hash(content) == e.SHA256 }

// Plan writes wanted in the place of this entry's file, and gives the entry to record. The zero value stands for no
// entry. A file that somebody edited goes into a backup.
func (e ExtensionFile) Plan(file File, wanted, program string) (Edit, ExtensionFile) {
	next := ExtensionFile{SHA256: Hash([]byte(wanted)), Program: program}
	if next.IsApplied(file.Content) {
		return unchanged(), next
	}
	return e.guard(file, file.write(wanted)), next
}

// Revert removes the file.
func (e ExtensionFile) Revert(file File) Edit {
	if !file.exists() {
		return Edit{Action: Forget}
	}
	return e.guard(file, file.remove())
}

func (e ExtensionFile) guard(file File, edit Edit) Edit {
	switch {
	case file.State.BlockedBy != "":
		return Leave(Conflict, string(file.State.BlockedBy)+", which is never replaced or removed; move it away")
	case len(file.Content) > 0 && !e.IsApplied(file.Content):
		return edit.backingUp(string(file.Content))
	}
	return edit
}

func (e ExtensionFile) check(h *host.Host, file string) error {
	if _, isPart := extensionOf(h).Files[file]; !isPart || e.Program == "" {
		return errMisplaced(file)
	}
	return nil
}

// extensionOf gives the parts of the host's extension, of which a host without one has none.
func extensionOf(h *host.Host) host.Extension {
	if live := h.Live; live != nil {
		return live.Extension("")
	}
	return host.Extension{}
}
