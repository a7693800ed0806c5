"""Confine the current process for good. Linux only."""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import socket
import struct
import tempfile
import termios
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pyseccomp as seccomp
from landlock import FSAccess, Ruleset

from fitgrade.sandbox.scratch import MAX_FILE_BYTES

MAX_OPEN_FILES = 32

# All else fails, so a worker cannot start a program, open a socket, signal, trace, mount, link,
# or change a mode, an owner or a limit.
_SYSCALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate
    fsync fdatasync stat fstat lstat newfstatat statx access faccessat faccessat2
    readlink readlinkat
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    umask brk mmap munmap mremap mprotect futex rseq set_robust_list sched_yield
    sched_getaffinity rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm
    setitimer pause poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    eventfd2 getsockname recvfrom sendto nanosleep clock_nanosleep clock_gettime clock_getres
    gettimeofday time times getrusage getrandom sysinfo uname getrlimit getpid gettid getppid
    getuid geteuid getgid getegid exit exit_group
""".split()
_FCNTLS = (
    fcntl.F_DUPFD,
    fcntl.F_DUPFD_CLOEXEC,
    fcntl.F_GETFD,
    fcntl.F_SETFD,
    fcntl.F_GETFL,
    fcntl.F_SETFL,
    # SQLite needs locks. On a file that it may only read, a worker can take only a shared one.
    fcntl.F_GETLK,
    fcntl.F_SETLK,
)
_IOCTLS = (termios.TCGETS, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX)
_CLONE_THREAD, _LAST_HARMLESS_ADVICE = 0x10000, 25
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _FILTER_MODE = 1, 22, 38, 2
_CAPABILITIES_V3, _CAP_DAC_OVERRIDE = 0x20080522, 1 << 1
_libc = ctypes.CDLL(None, use_errno=True)


def _syscall_filter() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    allow, arg = seccomp.ALLOW, seccomp.Arg
    for name in _SYSCALLS:
        rules.add_rule(allow, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Older Landlock lets a file be truncated by opening it for reading.
        rules.add_rule(allow, name, arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for access in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(allow, name, arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, access))
    for name, commands in (("fcntl", _FCNTLS), ("ioctl", _IOCTLS)):
        for command in commands:
            rules.add_rule(allow, name, arg(1, seccomp.EQ, command))
    rules.add_rule(allow, "madvise", arg(2, seccomp.LE, _LAST_HARMLESS_ADVICE))
    rules.add_rule(allow, "prlimit64", arg(0, seccomp.EQ, 0), arg(2, seccomp.EQ, 0))
    rules.add_rule(allow, "clone", arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # libc then falls back on clone
    # asyncio needs a connected pair. Unlike a datagram pair, it can address nobody else.
    stream = arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM)
    rules.add_rule(allow, "socketpair", arg(0, seccomp.EQ, socket.AF_UNIX), stream)
    return rules


class Confinement:
    """The rules that confine a worker. The warm parent prepares them once."""

    def __init__(self, mode: str, trees: Sequence[str], readable: Sequence[str], jail: str) -> None:
        self._mode, self._trees, self._jail = mode, trees, jail
        self._readable = readable
        # Compiled once: libseccomp would do it again in every worker, for a tenth of its time.
        with tempfile.TemporaryFile() as file:
            _syscall_filter().export_bpf(file)
            file.seek(0)
            program = file.read()
        self._program = ctypes.create_string_buffer(program)
        self._filter = struct.pack("HP", len(program) // 8, ctypes.addressof(self._program))

    def apply(self, public: Path) -> None:
        """Confine this process to its working directory, and to reading `public` and Python."""
        for limit, value in (
            (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
            (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(limit)[1]
            value = value if hard == resource.RLIM_INFINITY else min(value, hard)
            resource.setrlimit(limit, (value, value))
        if self._mode == "landlock":
            self._landlock(public)
        else:
            self._become_nobody()
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)  # a change of user clears this
        if _libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or _libc.prctl(
            _PR_SET_SECCOMP, _FILTER_MODE, self._filter, 0, 0
        ):
            raise OSError(ctypes.get_errno(), "cannot load the seccomp filter")

    def _landlock(self, public: Path) -> None:
        ctypes.set_errno(0)  # the binding takes a stale errno for a failure
        rules, reading = Ruleset(), FSAccess.READ_FILE
        rules.allow(*self._trees, rules=FSAccess.READ_DIR)
        rules.allow(*self._readable, "/dev/urandom", rules=reading)
        rules.allow(public, rules=reading | FSAccess.READ_DIR)
        rules.allow(os.devnull, rules=FSAccess.all_file())
        rules.allow(".")
        rules.apply()
        if os.geteuid() == 0:
            # Root stays root, or it could lose a Python under its home. It keeps no other power.
            header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITIES_V3, 0))
            attempts = (
                struct.pack("6I", kept, kept, 0, 0, 0, 0) for kept in (_CAP_DAC_OVERRIDE, 0)
            )
            if all(_libc.capset(header, wanted) for wanted in attempts):
                raise OSError(ctypes.get_errno(), "cannot drop root's capabilities")

    def _become_nobody(self) -> None:
        user = 40_000 + os.getppid() % 20_000  # workers that run together have different parents
        for folder, _, names in os.walk("."):
            for path in (folder, *(f"{folder}/{name}" for name in names)):
                os.lchown(path, user, user)
        with suppress(PermissionError):  # file modes alone must then do, and the trial decides
            os.chroot(self._jail)
            os.devnull = os.path.abspath(".null")  # the jail has no devices
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
