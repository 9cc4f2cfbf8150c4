"""Filters the system calls that could do harm in spite of Landlock, with the system's libseccomp.

Landlock never guards a file's mode, owner or times, and its older versions guard neither its length
nor other processes. A filter sees no paths, so it cannot tell a program's own files from others.
"""

import ctypes
import errno
from functools import cache

# These succeed and do nothing, since even copying a file sets its mode and its times.
_IGNORED = (
    *("chmod", "fchmod", "fchmodat"),
    *("chown", "lchown", "fchown", "fchownat", "chown32", "lchown32", "fchown32"),
    *("utime", "utimes", "futimesat", "utimensat", "utimensat_time64"),
    *("setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"),
)
# fchmodat2, setxattrat, removexattrat and file_setattr. An older libseccomp lacks their names, but
# such new calls have the same numbers on all the usual processors.
_NEWER_IGNORED = (452, 463, 466, 469)
# The first versions of Landlock that guard a file's length, and other processes.
_GUARDS_LENGTH = 3
_GUARDS_SIGNALS = 6

# From sys/socket.h and seccomp.h.
_LOCAL_SOCKET = 1
_ALLOW = 0x7FFF0000
_RETURN_ERROR = 0x00050000
_NOT_EQUAL = 1


class _Condition(ctypes.Structure):
    """A test of one argument of a call. It is libseccomp's `struct scmp_arg_cmp`."""

    _fields_ = (
        ("argument", ctypes.c_uint),
        ("comparison", ctypes.c_int),
        ("value", ctypes.c_uint64),
        ("unused", ctypes.c_uint64),
    )


@cache
def _library() -> ctypes.PyDLL:
    # PyDLL keeps Python's interpreter lock, so two threads are never in the library at once.
    library = ctypes.PyDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    return library


def _add_rule(rules: ctypes.c_void_p, call: str | int, error: int, unless: int | None) -> None:
    """Make a call return `error`, which is 0 for success, unless its first argument is `unless`."""
    library = _library()
    number = library.seccomp_syscall_resolve_name(call.encode()) if isinstance(call, str) else call
    if number < 0:
        return  # This kind of processor has no such call.
    conditions = [] if unless is None else [_Condition(0, _NOT_EQUAL, unless)]
    array = (_Condition * len(conditions))(*conditions)
    if library.seccomp_rule_add_array(rules, _RETURN_ERROR | error, number, len(array), array):
        raise OSError(f"libseccomp refuses a rule for {call}")


def filter_this_thread(landlock_version: int) -> None:
    """Permanently filter the calls of this thread, and of the programs that it starts."""
    library = _library()
    rules = ctypes.c_void_p(library.seccomp_init(_ALLOW))
    try:
        for call in (*_IGNORED, *_NEWER_IGNORED):
            _add_rule(rules, call, 0, unless=None)
        _add_rule(rules, "socket", errno.EACCES, unless=_LOCAL_SOCKET)
        if landlock_version < _GUARDS_LENGTH:
            for call in ("truncate", "truncate64"):
                _add_rule(rules, call, errno.EACCES, unless=None)
        if landlock_version < _GUARDS_SIGNALS:
            # The process 0 means the program's own group. `abort` uses yet another call.
            for call in ("kill", "rt_sigqueueinfo", "pidfd_send_signal"):
                _add_rule(rules, call, errno.EPERM, unless=0)
        if library.seccomp_load(rules):
            raise OSError("this kernel refuses a seccomp filter")
    finally:
        library.seccomp_release(rules)
