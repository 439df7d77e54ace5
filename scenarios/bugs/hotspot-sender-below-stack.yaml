about: A compiled frame's unextended sp is an unmapped address below the stack.
origin: https://github.com/openjdk/jdk11u-dev/pull/3003
arch: [aarch64, x86_64]
functions:
  main:   {calls: caller}
  caller: {frame: hotspot.compiled, calls: callee}
  callee: {frame: hotspot.interpreted}
stop: callee.body
damage: {set: callee.sender_sp, to: 0x1000}
known:
  - in: callee
    unwinder: broken:hotspot-one-sided-bound
    verdict: crash
    why: It limits the unextended sp from above only, and then reads through it.
