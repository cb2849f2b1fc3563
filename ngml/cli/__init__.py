"""The `ngml` command. Each subcommand's module holds its arguments and nothing else."""
