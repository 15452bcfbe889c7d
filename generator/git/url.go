// Package git fetches templates from a repository into the user's cache. It runs the git program that the user has
// installed, so the user's credentials and settings apply.
package git

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// A Location is a folder in a git repository. It is written URL[#REF[:SUBFOLDER]], like a Docker build context.
type Location struct {
	Ref       string
	Subfolder string // slash-separated, "." for the whole repository

	url string // as the user wrote it, so it may contain a password
}

// IsURL reports whether a source of templates is meant as a URL rather than a path. Parse may still reject it.
func IsURL(source string) bool {
	scheme, _, hasScheme := strings.Cut(source, "://")
	helper, _, hasHelper := strings.Cut(source, "::")
	// A single letter is a Windows drive, and text with a separator is part of a path.
	isScheme := func(text string) bool { return len(text) > 1 && !strings.ContainsAny(text, `/\`) }
	return (hasScheme && isScheme(scheme)) || (hasHelper && isScheme(helper)) || isSCPLike(source)
}

// isSCPLike reports whether source has the form user@host:path. Neither the user nor the host may start with a hyphen,
// which would make it look like an option.
func isSCPLike(source string) bool {
	return strings.Contains(source, "@") && regexp.MustCompile(`^\w[\w.-]*@\w[\w.-]*:`).MatchString(source)
}

// Expand converts owner/repo[/folder][#ref], or the address of a page on GitHub, to the form that Parse accepts.
// isShort reports whether source was one of those; if not, expanded should be ignored.
func Expand(source string) (expanded string, isShort bool) {
	const site = "https://github.com/"
	repository := `^https://(?:www\.)?github\.com/([^/#?]+/[^/#?]+)`
	folderPage := regexp.MustCompile(repository + `/(?:tree|blob|releases/tag)/(?:refs/heads/)?([^/#?]+)/?([^#?]*)`)
	if page := folderPage.FindStringSubmatch(source); page != nil {
		refAndFolder, err := url.PathUnescape(page[2] + ":" + page[3])
		return site + page[1] + "#" + refAndFolder, err == nil
	}
	if page := regexp.MustCompile(repository + `/?(?:\?|#readme$)`).FindStringSubmatch(source); page != nil {
		return site + page[1], true
	}
	shortForm := regexp.MustCompile(`^([A-Za-z0-9][\w-]*/\w[\w.-]*)(?:/([^#]*))?(?:#([^:]*)(?::(.*))?)?$`)
	short := shortForm.FindStringSubmatch(source)
	if short == nil {
		return source, false
	}
	return site + short[1] + "#" + short[3] + ":" + path.Join(short[2], short[4]), true
}

// Parse parses URL[#REF[:SUBFOLDER]]. It rejects anything that git would treat as an option or as a program to run, and
// a subfolder that is outside the repository.
func Parse(source string) (Location, error) {
	url, fragment, _ := strings.Cut(source, "#")
	ref, subfolder, _ := strings.Cut(fragment, ":")
	l := Location{url: url, Ref: ref, Subfolder: path.Clean("./" + subfolder)}
	scheme, _, _ := strings.Cut(url, "://")
	var err error
	switch {
	case scheme != "https" && scheme != "ssh" && scheme != "file" && !isSCPLike(url):
		err = errors.New("only https, ssh, git@ and file URLs are taken, and user@host:path")
	case strings.Contains(url, "?"):
		l.url, _, _ = strings.Cut(url, "?") // what follows may be a token
		err = errors.New("a repository's URL has no query")
	case strings.HasPrefix(ref, "-") || strings.HasPrefix(ref, "+") || strings.ContainsAny(ref, " *"):
		err = fmt.Errorf("%q is no branch, tag or commit", ref)
	case !fs.ValidPath(l.Subfolder) || strings.Contains(l.Subfolder, `\`):
		err = fmt.Errorf("the subfolder %q leaves the repository", subfolder)
	}
	if err != nil {
		return l, fmt.Errorf("%s: %w; write it as URL#REF:SUBFOLDER, or as owner/repo", l.Repository(), err)
	}
	return l, nil
}

// splitCredentials returns the URL without its credentials, and the secret part of them. Except with ssh, a user name
// without a password counts as a secret, because it is often a token.
func (l Location) splitCredentials() (public, secret string) {
	scheme, rest, hasScheme := strings.Cut(l.url, "://")
	authority, _, _ := strings.Cut(rest, "/")
	at := strings.LastIndexByte(authority, '@')
	if !hasScheme || at < 0 {
		return l.url, ""
	}
	user, password, hasPassword := strings.Cut(authority[:at], ":")
	switch {
	case scheme == "ssh":
		return scheme + "://" + user + rest[at:], password
	case hasPassword:
		return scheme + "://" + rest[at+1:], password
	}
	return scheme + "://" + rest[at+1:], user
}

// Repository returns the URL without its credentials.
func (l Location) Repository() string {
	public, _ := l.splitCredentials()
	return public
}

// String returns the location as it is stored and shown, which is without credentials.
func (l Location) String() string {
	switch {
	case l.Subfolder != ".":
		return l.Repository() + "#" + l.Ref + ":" + l.Subfolder
	case l.Ref != "":
		return l.Repository() + "#" + l.Ref
	}
	return l.Repository()
}

// Name returns the repository's base name joined with the subfolder. The path of each template from the location starts
// with it.
func (l Location) Name() string {
	repository := strings.TrimSuffix(strings.TrimRight(l.Repository(), "/"), ".git")
	return path.Join(repository[strings.LastIndexAny(repository, `/:\`)+1:], l.Subfolder)
}
