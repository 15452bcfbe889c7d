package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"gsd-install/generator"
)

func (a *app) syncCommand() *cobra.Command {
	var place placeFlags
	var how planFlags
	var include []string
	cmd := &cobra.Command{
		Use:   "effort-sync",
		Short: "Bring the effort in installed files in line with the config",
		Long: `Sets, replaces or removes the one effort key in each installed agent, and keeps
every other byte, your edits included. It needs no templates.

It covers what gsd-install installed, what gsd-core installed, and the
hand-written agents that --include names.`,
		Example: `  gsd-install effort-sync
  gsd-install effort-sync --claude --include 'review-*' --dry-run --diff`,
		Args: noArguments(),
		RunE: func(*cobra.Command, []string) error { return a.sync(&place, include, how) },
	}
	addIncludeFlag(cmd, &include)
	place.addHostFlags(cmd)
	how.add(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) sync(place *placeFlags, include []string, how planFlags) error {
	ws, targets, err := a.openTargets(place, anyManifest)
	if err != nil {
		return err
	}
	job, err := generator.Sync(a.disk, ws.config, targets, include)
	if err != nil {
		return err
	}
	plan, err := how.carryOut(job)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(plan.Folders, func(f *generator.FolderPlan) bool { return len(f.Steps) > 0 }) {
		return nothingInstalled(targets)
	}
	ws.warnOfCrossedConfig(scopeOf(targets[0]))
	return a.report(plan, how)
}

func nothingInstalled(targets []generator.Target) error {
	return fmt.Errorf("found no agent of gsd-install's or gsd-core's in %s; run install first, or name hand-written agents with --include",
		agentsDirs(targets))
}
