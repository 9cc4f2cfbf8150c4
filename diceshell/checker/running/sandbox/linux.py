"""Confines a command with Landlock, the Linux kernel's sandbox, which needs no root or set-up."""

import ctypes
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import landlockpy
from landlockpy import AccessFS, Ruleset, Scope

from diceshell.checker.running.sandbox.access import Access
from diceshell.checker.running.sandbox.seccomp import filter_this_thread

_TO_READ = AccessFS.READ_FILE | AccessFS.READ_DIR | AccessFS.EXECUTE
# Landlock refuses a rule that gives a file the rights which only a folder can have.
_OF_A_FILE = (
    AccessFS.READ_FILE
    | AccessFS.EXECUTE
    | AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.IOCTL_DEV
)
# Even a program that root runs may not make a device, through which it could read the disk.
_DEVICE_MAKING = AccessFS.MAKE_BLOCK | AccessFS.MAKE_CHAR
_PR_CAPBSET_DROP = 24
_CAP_DAC_OVERRIDE = 1
_GUARDS_LOCAL_SOCKETS = 9
# Locks and queues between processes are files in this folder. It may not be listed, so a program
# finds only those that it has made itself.
_SHARED_MEMORY = Path("/dev/shm")
_TO_SHARE = (
    AccessFS.READ_FILE
    | AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.REMOVE_FILE
)


def not_stopped() -> list[str]:
    """List the things that this kernel's Landlock is too old to block."""
    return ["local sockets"] if landlockpy.abi_version() < _GUARDS_LOCAL_SOCKETS else []


@cache
def _may_share_memory() -> bool:
    """Whether there is a folder for shared memory, and the grader's own files are not in it."""
    own = (Path.cwd(), Path(tempfile.gettempdir()).resolve())
    return _SHARED_MEMORY.is_dir() and not any(each.is_relative_to(_SHARED_MEMORY) for each in own)


def _drop_capabilities() -> None:
    """Stop the programs that this thread starts from getting root's capabilities.

    With them, a program could read the grader's environment in spite of Landlock. Only
    CAP_DAC_OVERRIDE, which bypasses file permissions, is kept.
    """
    # Unlike CDLL, PyDLL keeps Python's interpreter lock during a call. Passing the lock to other
    # threads and back would take longer than these calls do.
    libc = ctypes.PyDLL(None)
    for capability in range(64):
        if capability != _CAP_DAC_OVERRIDE:
            libc.prctl(_PR_CAPBSET_DROP, ctypes.c_ulong(capability))


def _restrict_this_thread(access: Access) -> None:
    """Permanently deny this thread everything that Landlock can block, except for `access`."""
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        to_write = rules.handled_fs & ~_DEVICE_MAKING
        for paths, rights in ((access.readable, _TO_READ), (access.writable, to_write)):
            for path in paths:
                rules.allow_path(path, rights if path.is_dir() else rights & _OF_A_FILE)
        if _may_share_memory():
            rules.allow_path(_SHARED_MEMORY, rules.handled_fs & _TO_SHARE)
        rules.restrict()
    if not access.is_for_compiler:
        filter_this_thread(landlockpy.abi_version())


def start_confined(
    command: Sequence[str], access: Access, how: Mapping[str, Any]
) -> "subprocess.Popen[bytes]":
    """Start a command with only `access`. `how` has further arguments for `Popen`.

    A restriction holds for the thread that asks for it, and for whatever that thread starts. So a
    thread is made for this one call, and the grader's other threads keep their rights.
    """

    def restrict_and_start() -> "subprocess.Popen[bytes]":
        if os.geteuid() == 0:
            _drop_capabilities()
        _restrict_this_thread(access)
        return subprocess.Popen(command, **how)

    with ThreadPoolExecutor(1) as new_thread:
        return new_thread.submit(restrict_and_start).result()
