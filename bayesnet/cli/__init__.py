"""The command line: arguments in, files out. Only this package prints."""

from bayesnet.cli.running import main

__all__ = ["main"]
