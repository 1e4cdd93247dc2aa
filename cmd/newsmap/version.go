package main

import (
	"runtime/debug"
	"strings"
)

// release is set by the linker in a release build.
var release string

// version is the release, else what the Go toolchain recorded of the source, else "devel".
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "devel"
}
