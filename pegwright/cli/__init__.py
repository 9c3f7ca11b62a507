"""The `pegwright` command. Each subcommand is a module, imported only when called."""
