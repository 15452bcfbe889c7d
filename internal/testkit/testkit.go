// Package testkit has what the tests of several packages need. The program does not import it.
package testkit

import (
	"math"
	"testing/fstest"

	"github.com/spf13/afero"
	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// Must panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Agent gives the text of a markdown agent, with more lines in its header.
func Agent(name, header string) string {
	return "---\nname: " + name + "\ndescription: d\n" + header + "---\nThe prompt of " + name + ".\n"
}

// Template reads one file as a template.
func Template(file, content string) templates.Template {
	source := templates.Source{Name: "t", FS: fstest.MapFS{file: {Data: []byte(content)}}}
	return Must(LoadTemplates([]templates.Source{source}, templates.Options{})).Templates[0]
}

// LoadTemplates reads every template in the sources, and keeps all their prompts.
func LoadTemplates(sources []templates.Source, options templates.Options) (templates.Set, error) {
	noDigest := func(templates.Template) struct{} { return struct{}{} }
	set, _, err := templates.Scan(sources, options, templates.PromptBudget{Bytes: math.MaxInt64}, noDigest)
	return set, err
}

// Config loads a home config that may name the hosts.
func Config(content string, hosts ...resolver.Runtime) *resolver.Config {
	return Must(resolver.Load(resolver.Inputs{Home: resolver.File{Path: "config", Data: []byte(content)}, Hosts: hosts}))
}

// Records gives what a host's reader makes of a log's lines.
func Records(format logs.Format, lines ...string) []logs.Record {
	var records []logs.Record
	reader := format.Open(logs.File{Disk: afero.NewMemMapFs(), Path: "session/log", Add: func(record logs.Record) bool {
		records = append(records, record)
		return true
	}})
	for _, line := range lines {
		if kind := gjson.Get(line, "type").Str; reader.Wants(kind, []byte(line)) {
			reader.Read(kind, gjson.Parse(line))
		}
	}
	return records
}
