"""`python -m ngml` is the `ngml` command."""

from ngml.cli import main

if __name__ == "__main__":
    main()
