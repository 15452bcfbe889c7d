package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

const (
	regionVar       = "AWS_REGION"
	regionPrefixVar = "ANTHROPIC_BEDROCK_REGION_PREFIX"
)

// findRegion returns the AWS region that Claude Code uses on Bedrock. It is unset if nothing chooses one.
func (r settingsRules) findRegion(s host.Surroundings) resolver.Sourced[string] {
	if r.provider.Value != bedrock {
		return resolver.Sourced[string]{}
	}
	if named := cmp.Or(r.variable(regionVar), r.variable("AWS_DEFAULT_REGION")); named.IsSet() {
		return named
	}
	path := cmp.Or(r.variable("AWS_CONFIG_FILE").Value, filepath.Join(s.Home, ".aws", "config"))
	profile := cmp.Or(r.variable("AWS_PROFILE").Value, "default")
	if region := regionOfProfile(text.TrimBOM(string(s.ReadFile(path))), profile); region != "" {
		return host.Setting(region, "region", path)
	}
	return resolver.Sourced[string]{}
}

// regionOfProfile returns the region that an AWS config file gives a profile, or "" if it gives none.
func regionOfProfile(config, profile string) (region string) {
	isInProfile := false
	for line := range strings.Lines(config) {
		if comment := strings.IndexAny(line, "#;"); comment >= 0 {
			line = line[:comment]
		}
		line = strings.TrimSpace(line)
		if heading, isHeading := strings.CutPrefix(line, "["); isHeading {
			name := strings.Join(strings.Fields(strings.Trim(heading, "]")), " ")
			isInProfile = name == "profile "+profile || name == "default" && profile == "default"
		} else if key, value, _ := strings.Cut(line, "="); isInProfile && strings.TrimSpace(key) == "region" {
			region = strings.TrimSpace(value)
		}
	}
	return region
}

// regionalModel returns the older model that an alias means on Bedrock in Europe and Asia-Pacific. It is unset
// everywhere else, and if modelOverrides has a name for the alias's usual model.
func (r settingsRules) regionalModel(alias resolver.Model) resolver.Sourced[resolver.Model] {
	region := cmp.Or(r.variable(regionPrefixVar), r.region)
	area, _, _ := strings.Cut(strings.ToLower(region.Value), "-")
	model := map[string]resolver.Model{"opus": "claude-opus-5-5", "sonnet": "claude-sonnet-4-5"}[familyOf(alias)]
	isBehind := area == "eu" || area == "ap" || area == "apac" || area == "jp" || area == "au"
	isOverridden := slices.ContainsFunc(
		r.files,
		func(file settingsFile) bool { return file.ModelOverrides[modelID(alias)] != "" },
	)
	if r.provider.Value != bedrock || !isBehind || isOverridden || model == "" {
		return resolver.Sourced[resolver.Model]{}
	}
	return resolver.Sourced[resolver.Model]{Value: model, Source: region.Source}
}
