"""The system calls that a sandbox refuses, as a seccomp program for bubblewrap.

Namespaces hide the machine. This closes what they leave open: sockets that belong to no network namespace, such as a
virtual machine's to its host; memory that shows in no process and no file; and the kernel's riskier corners.
"""

import errno
import platform
import struct

from marabunta.runner.errors import RunnerError

ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
NUMBERS = {  # On each of those, in that order.
    "socket": (41, 198),
    "mmap": (9, 222),
    "clone": (56, 220),
    "clone3": (435, 435),
}
REFUSED = {
    "unshare": (272, 97),
    "setns": (308, 268),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "sched_setaffinity": (203, 122),  # One core is left to the daemon.
    "sched_setscheduler": (144, 119),  # Time spent waiting for a core is not charged, so none may ask to wait.
    "setpriority": (141, 140),
    "sched_setattr": (314, 274),
    "io_uring_setup": (425, 425),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "ptrace": (101, 117),
}
AF_UNIX, CLONE_NEWUSER, MAP_SHARED_ANONYMOUS, X32_CALLS = 1, 0x10000000, 0x21, 0x40000000

# Classic BPF. A jump gives how many instructions to skip if its test holds, and how many if not.
LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
NUMBER_AT, ARCHITECTURE_AT, ARGUMENTS_AT = 0, 4, 16
ALLOW, FAIL, KILL = 0x7FFF0000, 0x00050000, 0x80000000


def seccomp_program() -> bytes:
    if (machine := platform.machine()) not in ARCHITECTURES:
        raise RunnerError(f"the sandbox is made for {' and '.join(ARCHITECTURES)}, and this machine is {machine}")
    column = list(ARCHITECTURES).index(machine)
    number = {name: numbers[column] for name, numbers in (NUMBERS | REFUSED).items()}

    def refuse(name: str, error: int) -> list[bytes]:
        return [_step(IF_EQUAL, number[name], 0, 1), _step(RETURN, FAIL | error)]

    def by_argument(name: str, index: int, mask: int, value: int, if_equal: int, if_not: int) -> list[bytes]:
        test = [_step(LOAD, ARGUMENTS_AT + 8 * index), _step(AND, mask), _step(IF_EQUAL, value, 0, 1)]
        return [_step(IF_EQUAL, number[name], 0, 5), *test, _step(RETURN, if_equal), _step(RETURN, if_not)]

    denied = FAIL | errno.EPERM
    steps = [_step(LOAD, ARCHITECTURE_AT), _step(IF_EQUAL, ARCHITECTURES[machine], 1, 0), _step(RETURN, KILL)]
    steps += [_step(LOAD, NUMBER_AT), _step(IF_AT_LEAST, X32_CALLS, 0, 1), _step(RETURN, KILL)]
    steps += by_argument("socket", 0, 0xFFFFFFFF, AF_UNIX, ALLOW, FAIL | errno.ENETUNREACH)
    steps += by_argument("mmap", 3, MAP_SHARED_ANONYMOUS, MAP_SHARED_ANONYMOUS, denied, ALLOW)
    steps += by_argument("clone", 0, CLONE_NEWUSER, CLONE_NEWUSER, denied, ALLOW)
    steps += refuse("clone3", errno.ENOSYS)  # Its flags can't be inspected. The C library then uses clone.
    for name in REFUSED:
        steps += refuse(name, errno.EPERM)
    return b"".join([*steps, _step(RETURN, ALLOW)])


def _step(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", code, if_true, if_false, value)
