package codex

import (
	"strings"
	"testing"

	"gsd-install/internal/sieve"
)

func TestAProvidersSecretsAreInNoArgument(t *testing.T) {
	config := sieve.Object{"model_provider": "mine", "model_providers": sieve.Object{
		"mine":  sieve.Object{"experimental_bearer_token": "HUSH1", "http_headers": sieve.Object{"X-Key": "HUSH2"}},
		"other": sieve.Object{"experimental_bearer_token": "HUSH3"},
	}}
	env := strings.Join(moveSecretsToVariables(config), " ")
	args := strings.Join(configArgs(config), " ")
	if strings.Contains(args, "HUSH") || env != "GSD_TRIAL_SECRET_0=HUSH1 GSD_TRIAL_SECRET_1=HUSH2" {
		t.Errorf("the arguments are %s, and the variables %s", args, env)
	}
}
