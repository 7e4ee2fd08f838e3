"""The system-call filter for bubblewrap, as the classic BPF program that it takes."""

import errno
import struct

# The numbers on amd64 and on arm64.
_PRETENDED = {
    # A sandbox has one user, so these would fail, and with them tar, cp -a and many .deb scripts.
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
}
_REFUSED = {
    # Not namespaced, or a wide door into the kernel that ML code has no use for.
    "syslog": (103, 116),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "perf_event_open": (298, 241),
    "open_by_handle_at": (304, 265),
    "bpf": (321, 280),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
}
_ARCHITECTURES = {"amd64": (0, 0xC000003E, 41), "arm64": (1, 0xC00000B7, 198)}
_AF_VSOCK = 40
_X32_BIT = 0x40000000

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000


def program(architecture: str) -> bytes:
    column, audit_code, socket_call = _ARCHITECTURES[architecture]
    # Each step is (operation, steps to skip if true, steps to skip if false, operand).
    steps = [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_IF_EQUAL, 1, 0, audit_code),
        (_RETURN, 0, 0, _ERRNO | errno.ENOSYS),
        (_LOAD, 0, 0, _NUMBER),
        (_IF_AT_LEAST, 0, 1, _X32_BIT),
        (_RETURN, 0, 0, _ERRNO | errno.ENOSYS),
    ]
    for calls, result in ((_PRETENDED, 0), (_REFUSED, errno.EPERM)):
        for numbers in calls.values():
            if (number := numbers[column]) is not None:
                steps += [(_IF_EQUAL, 0, 1, number), (_RETURN, 0, 0, _ERRNO | result)]
    # On a virtual machine, vsock reaches the hypervisor from any network namespace.
    steps += [
        (_IF_EQUAL, 0, 3, socket_call),
        (_LOAD, 0, 0, _FIRST_ARGUMENT),
        (_IF_EQUAL, 0, 1, _AF_VSOCK),
        (_RETURN, 0, 0, _ERRNO | errno.EPERM),
        (_RETURN, 0, 0, _ALLOW),
    ]
    return b"".join(struct.pack("HBBI", *step) for step in steps)
