"""Every feature timed beside its baseline. Each area's module has a `rows()` generator."""
