"""One command from start to exit code."""

import io
import os
import sys
import warnings
from collections.abc import Sequence

from bayesnet.cli import interrupt
from bayesnet.cli.parser import build_parser
from bayesnet.cli.values import spell, split_code_lists
from bayesnet.errors import BayesnetWarning, InputError

FAILED, MISTAKE, CLOSED_PIPE = 1, 2, 141


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    parser = build_parser()
    arguments = parser.parse_args(split_code_lists(sys.argv[1:] if argv is None else argv))
    if arguments.command is None:
        parser.print_help(sys.stderr)
        return MISTAKE
    try:
        with interrupt.leaves_at_once(), warnings.catch_warnings():
            warnings.simplefilter("ignore", BayesnetWarning)  # printed once, as notes
            from bayesnet.cli import commands

            status = getattr(commands, arguments.command)(arguments)
            sys.stdout.flush()
            return status
    except InputError as error:
        print(f"bayesnet: error: {error.message.worded(spell)}", file=sys.stderr)
        return MISTAKE
    except MemoryError:
        print("bayesnet: error: Out of memory. Use fewer items, draws or cores.", file=sys.stderr)
        return FAILED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return interrupt.STATUS
