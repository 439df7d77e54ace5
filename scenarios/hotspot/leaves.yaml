about: Java calls C leaves that move their sp and their link register, in a VM with idle threads.
functions:
  run:  {frame: hotspot.interpreted, with: {threads: 2}, calls: jump}
  jump: {frame: leaf, tail_call: last}
  last: {frame: leaf, size: 8}
