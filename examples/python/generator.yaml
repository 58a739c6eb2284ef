# The generator would otherwise run a formatter over its output.
post_hooks: []
