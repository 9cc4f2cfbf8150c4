"""Decides how `check`, `replay` and `grade` confine the programs that they run.

A confined program runs in a sandbox, which limits the files and other resources that it can reach.
`--run-as` can also run it under another user's account.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from diceshell.checker.running.building import is_finished_command
from diceshell.checker.running.sandbox.starting import (
    Confinement,
    User,
    confining,
    not_stopped,
    sandbox_works,
)
from diceshell.common.errors import DiceError, join_words, quoted
from diceshell.shell.core.arguments import Arguments
from diceshell.shell.core.context import Context

_NO_SANDBOX_HERE = "this system cannot confine a program, as a probe has just shown"


def _user(arguments: Arguments) -> User | None:
    """Return the account that `--run-as` names, if it is given."""
    if not arguments.has("--run-as"):
        return None
    if sys.platform == "win32" or os.geteuid() != 0:
        raise DiceError("only root can use --run-as; leave it out")
    import pwd  # Windows has no such module.

    name = arguments.value("--run-as")
    try:
        account = pwd.getpwnam(name)
    except KeyError:
        raise DiceError(
            f"this machine has no user {quoted(name)}; add one, or name another"
        ) from None
    return User(account.pw_uid, account.pw_gid)


def confining_programs(
    context: Context, arguments: Arguments, programs: Sequence[str | Path]
) -> AbstractContextManager[None]:
    """Return a context manager that confines the programs run by `check` or `replay`.

    If the sandbox does not work on this system, it warns and lets them run without one. A
    ready-made command, such as `--program "java Main"`, is not sandboxed.
    """
    user = _user(arguments)
    if user and any(map(is_finished_command, programs)):
        raise DiceError("--run-as needs a source file, a folder or an archive, and not a command")
    is_wanted = os.name == "posix" and not arguments.has("--no-sandbox")
    is_wanted = is_wanted and not all(map(is_finished_command, programs))
    if is_wanted and not sandbox_works() and not user:
        context.out.warn(f"{_NO_SANDBOX_HERE}; it runs with all your rights")
    return confining(Confinement(is_wanted and sandbox_works(), user))


def confinement_for_class(
    context: Context, arguments: Arguments, has_programs: bool
) -> Confinement:
    """Return the confinement for the student programs that `grade` runs.

    This is stricter than `confining_programs`: if the sandbox does not work on this system, it
    raises DiceError, unless `--no-sandbox` was given.
    """
    if arguments.has("--no-sandbox"):
        return Confinement(uses_sandbox=False)
    # On Windows no program is run at all.
    if has_programs and os.name == "posix":
        if not sandbox_works():
            raise DiceError(
                f"{_NO_SANDBOX_HERE}; use Linux 5.13 or newer with Landlock and libseccomp, with "
                "diceshell and its Python on a Linux disk, or add --no-sandbox in a spare account "
                "or a container"
            )
        if gaps := not_stopped():
            context.out.note(f"This system's sandbox does not stop {join_words(gaps)}.")
    return Confinement(uses_sandbox=True)
