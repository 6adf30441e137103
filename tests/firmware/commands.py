"""Runs compilers, build tools and the programs that they make."""

import subprocess

_TIMEOUT_SECONDS = 900


def attempt(*command, **options):
    """The finished process, whatever its status. Its `stdout` holds both streams."""
    return subprocess.run(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=_TIMEOUT_SECONDS,
        **options,
    )


def call(*command, **options):
    """What a command that must succeed prints."""
    run = attempt(*command, **options)
    assert run.returncode == 0, f"{command}\n{run.stdout}"
    return run.stdout
