//go:build !heavy

package testkit

// Checks is the value of -rapid.checks in the packages whose properties run whole commands.
const Checks = "25"
