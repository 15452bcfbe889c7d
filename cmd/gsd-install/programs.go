package main

import (
	"fmt"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

func addBinFlag(cmd *cobra.Command, bins *[]string) {
	cmd.Flags().StringArrayVar(bins, "bin", nil, "a host's program, as `HOST=PATH`, in place of the one on PATH; repeatable")
}

// programs are the paths that --bin gives.
type programs map[resolver.Runtime]string

func (ws *workspace) parseBins(bins []string) (programs, error) {
	paths := programs{}
	for _, bin := range bins {
		name, path, _ := strings.Cut(bin, "=")
		if path == "" {
			return nil, fmt.Errorf("--bin %q is not HOST=PATH, as in codex=./bin/codex", bin)
		}
		host, err := hosts.Find(name)
		if err != nil {
			return nil, fmt.Errorf("--bin: %w", err)
		}
		paths[host.ID] = ws.absolute(path)
	}
	return paths, nil
}

func (p programs) find(host *hosts.Host) (string, error) {
	named, ok := p[host.ID]
	if !ok {
		named = host.Program
	}
	path, err := exec.LookPath(named)
	if err != nil {
		return "", fmt.Errorf("%s was not found (%w); install it, or pass --bin %s=PATH", host.Title, err, host.ID)
	}
	return path, nil
}
