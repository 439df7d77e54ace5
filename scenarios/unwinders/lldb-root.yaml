about: The root's table leaves its return address undefined, and the link register holds an address.
arch: aarch64
functions: {main: {}}
stop: _start+0x14
known:
  - in: _start
    unwinder: lldb
    diagnosis: frames past the root
    why: >-
      It finds a caller of the root (gone in 22). In frame 0 it prefers its emulation of
      the code to the table, and so takes x30 for a return address.
