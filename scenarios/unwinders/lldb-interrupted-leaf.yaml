about: A signal interrupts a leaf whose return address is still in x30.
arch: aarch64
functions: {main: {calls: leaf}, leaf: {frame: leaf}, handler: {}}
signal: {at: leaf+0x4, handler: handler}
stop: handler
known:
  - in: leaf
    unwinder: lldb
    diagnosis: stopped early
    why: >-
      It stops at an interrupted leaf (gone in 22). Above frame 0 it wants a rule for x30, and does
      not ask the signal frame for it.
