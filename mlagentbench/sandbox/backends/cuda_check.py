"""A script that prints the UUID of each card that CUDA offers this process, or fails with the cause.

With an argument, it also opens each card. It runs on the host, and on the guest's Python.
"""

import ctypes
import sys
import uuid


def main() -> None:
    try:
        cuda = ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        sys.exit(f"there is no NVIDIA driver ({error})")

    def call(name: str, *arguments: object) -> None:
        if status := getattr(cuda, name)(*arguments):
            said = ctypes.c_char_p(b"an unknown error")
            cuda.cuGetErrorName(status, ctypes.byref(said))
            sys.exit(f"{name} gives {(said.value or b'').decode()} ({status})")

    count, device, name = ctypes.c_int(), ctypes.c_int(), ctypes.create_string_buffer(16)
    call("cuInit", 0)
    call("cuDeviceGetCount", ctypes.byref(count))
    for number in range(count.value):
        call("cuDeviceGet", ctypes.byref(device), number)
        call("cuDeviceGetUuid", name, device)
        if sys.argv[1:]:
            call("cuDevicePrimaryCtxRetain", ctypes.byref(ctypes.c_void_p()), device)
        print(f"GPU-{uuid.UUID(bytes=name.raw)}")


if __name__ == "__main__":
    main()
