"""Confining a process, and all that it starts, with Linux's Landlock and seccomp.

    with Child(sandbox=Sandbox(write=[results])) as child: ...

Where the system has no Landlock, the process runs unconfined: `available` says which it will be.
"""

import ctypes
import errno
import os
import socket
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_TRUNCATION, _SIGNALS = 3, 6  # the versions of Landlock that began to control these
_LARGEST_FILE = 2**28  # bytes

_SINKS = ["/dev/null", "/dev/zero"]
_TERMINALS = ["/dev/tty", "/dev/ptmx", "/dev/pts"]  # oct2py talks to Octave through one
_LOCKS = ["/dev/shm"]  # multiprocessing's
# What any program needs. None of it is a user's own.
_PROGRAMS = ["bin", "sbin", "lib", "lib64", "libexec"]
_SYSTEM = """
    /usr/share /usr/local/share /nix/store /gnu/store /dev/random /dev/urandom
    /etc/ld.so.cache /etc/localtime /etc/passwd /etc/group /etc/nsswitch.conf /etc/os-release
    /etc/mime.types /etc/ssl/openssl.cnf /etc/fonts /var/cache/fontconfig /etc/matplotlibrc
    /etc/octave.conf /proc/self /proc/cpuinfo /proc/meminfo /proc/stat
    /sys/devices/system/cpu /sys/fs/cgroup
"""

# System calls that reach outside in ways that Landlock does not control, or not in every version.
_REFUSED = """
    socket io_uring_setup add_key keyctl request_key ptrace process_vm_readv process_vm_writev
    mq_open mq_unlink msgctl msgget msgrcv msgsnd semctl semget semop semtimedop shmat shmctl shmget
    ioprio_set setpriority utime utimes futimesat
"""
_ON_ITSELF_ONLY = "prlimit64 sched_setaffinity sched_setattr sched_setparam sched_setscheduler"
# These do nothing but report success, since copying a file calls them.
_IGNORED = """
    chmod fchmod fchmodat chown fchown fchownat lchown
    setxattr fsetxattr lsetxattr removexattr fremovexattr lremovexattr
"""
_IGNORED_NEW = 452, 463, 466, 469  # fchmodat2 … file_setattr, which libseccomp 2.5 cannot name


@dataclass(frozen=True)
class Sandbox:
    """A process may make, change and remove files only under `write`, and read anything.

    If `read` is given, it is sealed off as well. It may then read only under `read` and `write`,
    and the system's programs, and see the names of the files under `browse`. It has no sockets,
    cannot touch another process, and makes only plain files and folders, so that whoever uses its
    folders afterwards cannot be led elsewhere. The first of `write` is its home folder.

    What counts is where a path leads, so a symbolic link is no way out.
    """

    write: Sequence[Path] = ()
    read: Sequence[Path] | None = None
    browse: Sequence[Path] = ()

    def enter(self, host: bool = False) -> None:
        """Confine this process for good. Threads that it has already started stay free.

        A `host` runs only our own code, and has other code run in a terminal, as oct2py does. What
        it forks is sealed off from it in turn, and from every terminal but its own.
        """
        if not available():
            return
        if self.read is None:
            _restrict_files([*_SINKS, *_TERMINALS, *_LOCKS, *self.write], ["/"], [], sealed=False)
            return
        read: list[str | Path] = [*always_readable(), *self.read]
        write: list[str | Path] = [*_SINKS, *self.write]
        os.environ["HOME"] = str(self.write[0])
        os.environ.pop("XDG_CACHE_HOME", None)
        if host:
            read, write = [*read, "/proc"], [*write, *_TERMINALS]
            os.register_at_fork(after_in_child=self.enter)
        with suppress(RuntimeError):  # there is no libseccomp, as `gaps` says
            _restrict_calls(host)
        _restrict_files(write, read, self.browse, sealed=True)
        _give_up_privileges()


def always_readable() -> list[Path]:
    """Return the system's and Python's own folders and files, which even a sealed process needs."""
    programs = installed_under("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)
    return [*programs, *map(Path, _SYSTEM.split()), Path(sys.prefix, "pyvenv.cfg")]


def installed_under(*prefixes: str | Path) -> list[Path]:
    """Return the folders of programs and libraries under prefixes such as /usr."""
    return [Path(prefix, folder) for prefix in prefixes for folder in _PROGRAMS]


def available() -> bool:
    """Say whether this system can confine a process."""
    return _landlock_version() > 0


def gaps() -> list[str]:
    """Return what a sealed process can still do on this system, each to follow "it can"."""
    found = []
    try:
        import pyseccomp  # noqa: F401
    except RuntimeError:
        reach = "reach the network and other programs, and change files' permissions"
        found.append(f"{reach} (libseccomp is not installed)")
    if _landlock_version() < _TRUNCATION:
        found.append("empty your files (Linux is older than 6.2)")
    return found


def _landlock_version() -> int:
    if sys.platform == "linux":
        from landlockpy import abi_version

        with suppress(OSError):  # a container may forbid the question
            return abi_version()
    return 0


def _restrict_files(
    write: Iterable[str | Path], read: Iterable[str | Path], browse: Iterable[Path], sealed: bool
) -> None:
    from landlockpy import AccessFS as Access
    from landlockpy import AccessNet, Ruleset, Scope

    reading = Access.READ_FILE | Access.READ_DIR | Access.EXECUTE
    on_a_file = Access.READ_FILE | Access.EXECUTE | Access.WRITE_FILE | Access.TRUNCATE
    if sealed:
        rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
        special = Access.MAKE_SYM | Access.MAKE_FIFO | Access.MAKE_SOCK
        writing = rules.handled_fs & ~(special | Access.MAKE_CHAR | Access.MAKE_BLOCK)
    else:
        rules = Ruleset(handled_net=AccessNet.NONE)
        reading, writing = reading | Access.RESOLVE_UNIX, rules.handled_fs
    with rules:
        for paths, access in (write, writing), (read, reading), (browse, Access.READ_DIR):
            for path in paths:
                with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                    possible = access if Path(path).is_dir() else on_a_file | Access.IOCTL_DEV
                    rules.allow_path(path, access & possible)
        rules.restrict()


def _restrict_calls(host: bool) -> None:
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, Arg, SyscallFilter

    rules, refuse = SyscallFilter(ALLOW), ERRNO(errno.EACCES)
    for call in _REFUSED.split():
        rules.add_rule(refuse, call)
    for call in _ON_ITSELF_ONLY.split():
        rules.add_rule(refuse, call, Arg(0, NE, 0))
    for ignored in (*_IGNORED.split(), *_IGNORED_NEW):
        rules.add_rule(ERRNO(0), ignored)
    # A copy gives the times. `Path.touch` gives none, and makes its file only if it is refused.
    rules.add_rule(ERRNO(0), "utimensat", Arg(2, NE, 0))
    rules.add_rule(refuse, "utimensat", Arg(2, EQ, 0))
    # One of a pair of datagram sockets could send to any other socket.
    rules.add_rule(refuse, "socketpair", Arg(1, MASKED_EQ, 0b1110, socket.SOCK_DGRAM))
    if not host:
        rules.add_rule(refuse, "setsid")  # by its session, an orphan is found and ended
    if not host and _landlock_version() < _SIGNALS:
        for call in "kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo":
            rules.add_rule(refuse, call, Arg(0, NE, os.getpid()))
        rules.add_rule(refuse, "pidfd_send_signal")
        for command in 8, 15:  # F_SETOWN and F_SETOWN_EX name a process to get SIGIO
            rules.add_rule(refuse, "fcntl", Arg(1, EQ, command))
    rules.load()


def _give_up_privileges() -> None:
    """Cap the size of a file, and take root's powers, but for that of opening others' files."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # it has a lower cap
            resource.setrlimit(resource.RLIMIT_FSIZE, (_LARGEST_FILE, _LARGEST_FILE))
        libc, dac_override = ctypes.CDLL(None), 1 << 1
        header, held = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        libc.capget(header, held)
        if libc.capset(header, (ctypes.c_uint32 * 6)(*(each & dac_override for each in held[:2]))):
            raise PermissionError("cannot give up root's capabilities")
