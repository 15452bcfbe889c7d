// Package git fetches templates from a repository into the user's cache, with the user's own git.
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

// A Location is URL[#REF[:SUBFOLDER]], as Docker writes them.
type Location struct {
	Ref       string
	Subfolder string // slash-separated, "." for the whole repository

	url string // as given, so perhaps with a password
}

// IsURL says that a source of templates is meant as a URL, whether or not one that we take.
func IsURL(source string) bool {
	scheme, _, hasScheme := strings.Cut(source, "://")
	helper, _, hasHelper := strings.Cut(source, "::")
	isWord := func(text string) bool { return len(text) > 1 && !strings.ContainsAny(text, `/\`) }
	return hasScheme && isWord(scheme) || hasHelper && isWord(helper) || isSCPLike(source)
}

// isSCPLike holds for user@host:path, where neither the user nor the host could be taken for an option.
func isSCPLike(source string) bool {
	return strings.Contains(source, "@") && regexp.MustCompile(`^\w[\w.-]*@\w[\w.-]*:`).MatchString(source)
}

// Expand gives the location that owner/repo[/folder], or the address of a page on GitHub, stands for.
func Expand(source string) (expanded string, isShort bool) {
	const site = "https://github.com/"
	pageAddress := regexp.MustCompile(`^(https://github\.com/[^/#]+/[^/#]+)/(?:tree|blob)/([^/#?]+)/?([^#?]*)`)
	if page := pageAddress.FindStringSubmatch(source); page != nil {
		folder, err := url.PathUnescape(page[3])
		return page[1] + "#" + page[2] + ":" + folder, err == nil
	}
	short := regexp.MustCompile(`^([A-Za-z0-9][\w-]*/\w[\w.-]*)(?:/([^#]*))?$`).FindStringSubmatch(source)
	if short == nil {
		return source, false
	}
	return site + short[1] + "#:" + short[2], true
}

// Parse refuses what git would take for an option, or for a program to run.
func Parse(source string) (Location, error) {
	url, fragment, _ := strings.Cut(source, "#")
	ref, subfolder, _ := strings.Cut(fragment, ":")
	l := Location{url: url, Ref: ref, Subfolder: path.Clean("./" + subfolder)}
	var err error
	switch scheme, _, _ := strings.Cut(url, "://"); {
	case scheme != "https" && scheme != "ssh" && scheme != "file" && !isSCPLike(url):
		err = errors.New("only https, ssh, git@ and file URLs are taken, and user@host:path")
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

// split gives the URL around its credentials. Over https even a lone user name is often a token.
func (l Location) split() (public, secret string) {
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

// Repository gives the URL without its credentials.
func (l Location) Repository() string {
	public, _ := l.split()
	return public
}

// String gives the location as it is stored and shown.
func (l Location) String() string {
	switch {
	case l.Subfolder != ".":
		return l.Repository() + "#" + l.Ref + ":" + l.Subfolder
	case l.Ref != "":
		return l.Repository() + "#" + l.Ref
	}
	return l.Repository()
}

// Name starts the path of each of its templates.
func (l Location) Name() string {
	repository := strings.TrimSuffix(strings.TrimRight(l.Repository(), "/"), ".git")
	return path.Join(repository[strings.LastIndexAny(repository, `/:\`)+1:], l.Subfolder)
}
