//go:build heavy

package testkit

const isHeavy = true
