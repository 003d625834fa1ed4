"""`python -m clustagree_core` is the `clustagree` command."""

from clustagree_core.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
