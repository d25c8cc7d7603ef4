"""The package version."""

VERSION = "0.2.0"
