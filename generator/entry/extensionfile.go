package entry

import "gsd-install/hosts/host"

// An ExtensionFile is the entry for one file of the spawn-time extension, which `live on` installs.
type ExtensionFile struct {
	SHA256 string `json:"sha256"`
	// Program is the path of the gsd-install executable that the extension calls.
	Program string `json:"program"`
}

// IsApplied reports whether content is the file that the entry describes, apart from line ends.
func (e ExtensionFile) IsApplied(content []byte) bool { return Hash(content) == e.SHA256 }

// Plan returns the edit that writes wanted to the file, and the entry to record for it. The receiver is the current
// entry, or the zero value if there is none. A file that someone has edited is backed up first.
func (e ExtensionFile) Plan(file File, wanted, program string) (Edit, ExtensionFile) {
	next := ExtensionFile{SHA256: Hash([]byte(wanted)), Program: program}
	if next.IsApplied(file.Content) {
		return unchanged(), next
	}
	return e.protectExisting(file, file.write(wanted)), next
}

// Revert returns the edit that removes the file. A file that someone has edited is backed up first.
func (e ExtensionFile) Revert(file File) Edit {
	if !file.exists() {
		return Edit{Action: Forget}
	}
	return e.protectExisting(file, file.remove())
}

// protectExisting returns edit, with a backup if the file is not the one that we wrote. It returns a Conflict instead
// if the path is blocked, for example by a link or a folder.
func (e ExtensionFile) protectExisting(file File, edit Edit) Edit {
	switch {
	case file.State.BlockedBy != "":
		return Leave(Conflict, string(file.State.BlockedBy)+", which is never replaced or removed; move it away")
	case len(file.Content) > 0 && !e.IsApplied(file.Content):
		return edit.withBackup(string(file.Content))
	}
	return edit
}

// check returns an error if we could not have written the entry for the path file.
func (e ExtensionFile) check(h *host.Host, file string) error {
	if _, isPart := extensionOf(h).Files[file]; !isPart || e.Program == "" {
		return errMisplaced(file)
	}
	return nil
}

// extensionOf returns the files and lists of the host's extension, or the zero value if the host has no extension.
func extensionOf(h *host.Host) host.Extension {
	if live := h.Live; live != nil {
		return live.Extension("")
	}
	return host.Extension{}
}
