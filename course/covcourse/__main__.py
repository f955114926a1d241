"""`python -m covcourse` is the `covcourse` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
