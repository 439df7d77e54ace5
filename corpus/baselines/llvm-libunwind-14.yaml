# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: x86_64, unwinder: llvm-libunwind, in: _start, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 8b58bcaf 0}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: x86_64, unwinder: llvm-libunwind, in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 2}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: x86_64, unwinder: llvm-libunwind, in: aligned, diagnosis: wrong register, verdict: wrong, blame: unwinder, pcs: 1, at: 0182f93c 11, registers: rbp}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: x86_64, unwinder: llvm-libunwind, in: fixed, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 12, at: 89a61f10 1 2 4 6 8 c 37 39 3b 3d 3e 3f}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: x86_64, unwinder: llvm-libunwind, in: dynamic, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 3458d23a 1}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: x86_64, unwinder: llvm-libunwind, in: dynamic, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: 3458d23a 48}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: x86_64, unwinder: llvm-libunwind, in: aligned, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: 0182f93c 3f, registers: rbp}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: x86_64, unwinder: llvm-libunwind, in: main, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: 3c774ab0 22}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: aarch64, unwinder: llvm-libunwind, in: _start, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 9c7433b7 0}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: aarch64, unwinder: llvm-libunwind, in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 2}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: aarch64, unwinder: llvm-libunwind, in: main, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: 2ac558c5 4}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: aarch64, unwinder: llvm-libunwind, in: aligned, diagnosis: frame repeated, verdict: wrong, blame: unwinder, pcs: 1, at: d8f4529f 4}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: aarch64, unwinder: llvm-libunwind, in: fixed, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: 43891256 4}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: aarch64, unwinder: llvm-libunwind, in: dynamic, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: 70f21a6c 4}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: aarch64, unwinder: llvm-libunwind, in: dynamic, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: 70f21a6c 58}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: aarch64, unwinder: llvm-libunwind, in: fixed, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: 43891256 44}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: aarch64, unwinder: llvm-libunwind, in: aligned, diagnosis: caller skipped, verdict: wrong, blame: unwinder, pcs: 1, at: d8f4529f 44}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: x86_64, unwinder: llvm-libunwind, in: _start, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 2023d44a 0}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: x86_64, unwinder: llvm-libunwind, in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 2}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: x86_64, unwinder: llvm-libunwind, in: neighbour, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 9ad937c2 0}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: x86_64, unwinder: llvm-libunwind, in: fail, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 13ccbdf9 4}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: x86_64, unwinder: llvm-libunwind, in: die, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: dd8d97c9 1}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: aarch64, unwinder: llvm-libunwind, in: _start, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 6b8a5632 0}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: aarch64, unwinder: llvm-libunwind, in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 1}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: aarch64, unwinder: llvm-libunwind, in: main, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: 255c2424 4}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: aarch64, unwinder: llvm-libunwind, in: neighbour, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: c250a124 0}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: aarch64, unwinder: llvm-libunwind, in: fail, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: 23261fdc 4}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: aarch64, unwinder: llvm-libunwind, in: die, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: c4e300f3 4}
  - {scenario: 'truestack::layout/libraries.yaml', arch: x86_64, unwinder: llvm-libunwind, in: _start, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 9bfdaf8e 0}
  - {scenario: 'truestack::layout/libraries.yaml', arch: x86_64, unwinder: llvm-libunwind, in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 2}
  - {scenario: 'truestack::layout/libraries.yaml', arch: x86_64, unwinder: llvm-libunwind, in: enter, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 3, at: 07fa81ce 0 4 1f}
  - {scenario: 'truestack::layout/libraries.yaml', arch: x86_64, unwinder: llvm-libunwind, in: forward, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: cbc637e7 0}
  - {scenario: 'truestack::layout/libraries.yaml', arch: x86_64, unwinder: llvm-libunwind, in: callback, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 222a7c84 1}
  - {scenario: 'truestack::layout/libraries.yaml', arch: x86_64, unwinder: llvm-libunwind, in: callback, diagnosis: caller skipped, verdict: wrong, blame: unwinder, pcs: 1, at: 222a7c84 1d}
  - {scenario: 'truestack::layout/libraries.yaml', arch: x86_64, unwinder: llvm-libunwind, in: main, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: 440aa3af 1c}
  - {scenario: 'truestack::layout/libraries.yaml', arch: aarch64, unwinder: llvm-libunwind, in: _start, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: c1f54ca9 0}
  - {scenario: 'truestack::layout/libraries.yaml', arch: aarch64, unwinder: llvm-libunwind, in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 2}
  - {scenario: 'truestack::layout/libraries.yaml', arch: aarch64, unwinder: llvm-libunwind, in: main, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: 75513ccd 4}
  - {scenario: 'truestack::layout/libraries.yaml', arch: aarch64, unwinder: llvm-libunwind, in: enter, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 2, at: 2362b745 0 28}
  - {scenario: 'truestack::layout/libraries.yaml', arch: aarch64, unwinder: llvm-libunwind, in: enter, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: 2362b745 4}
  - {scenario: 'truestack::layout/libraries.yaml', arch: aarch64, unwinder: llvm-libunwind, in: forward, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: d381b493 0}
  - {scenario: 'truestack::layout/libraries.yaml', arch: aarch64, unwinder: llvm-libunwind, in: callback, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: e44476ca 4}
  - {scenario: 'truestack::layout/libraries.yaml', arch: aarch64, unwinder: llvm-libunwind, in: callback, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 2, at: e44476ca 4 2c}
  - {scenario: 'truestack::layout/libraries.yaml', arch: aarch64, unwinder: llvm-libunwind, in: callback, diagnosis: caller skipped, verdict: wrong, blame: unwinder, pcs: 1, at: e44476ca 2c}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: x86_64, unwinder: llvm-libunwind, in: handler, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 2fde28e2 1}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: x86_64, unwinder: llvm-libunwind, in: handler, diagnosis: caller skipped, verdict: wrong, blame: unwinder, pcs: 1, at: 2fde28e2 22}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: aarch64, unwinder: llvm-libunwind, in: handler, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 2, at: e1c127d3 4 30}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: x86_64, unwinder: llvm-libunwind, in: _start, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: ed47347b 0}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: x86_64, unwinder: llvm-libunwind, in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 2}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: x86_64, unwinder: llvm-libunwind, in: inner, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: cb300327 22}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: x86_64, unwinder: llvm-libunwind, in: main, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: d4cb779d 2e}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: aarch64, unwinder: llvm-libunwind, in: _start, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, at: 6ea0dddb 0}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: aarch64, unwinder: llvm-libunwind, in: main, diagnosis: root missing, verdict: cut_short, blame: unwinder, pcs: 2}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: aarch64, unwinder: llvm-libunwind, in: main, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: 8c8462a0 4}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: aarch64, unwinder: llvm-libunwind, in: middle, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 13, at: e7680277 0 4 8 c 10 14 18 1c 20 24 28 2c 30}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: aarch64, unwinder: llvm-libunwind, in: inner, diagnosis: wrong sp, verdict: wrong, blame: unwinder, pcs: 1, at: b1174603 4}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: aarch64, unwinder: llvm-libunwind, in: inner, diagnosis: wild read, verdict: crash, blame: unwinder, pcs: 1, at: b1174603 2c}
# What was judged, since less is a regression too. Updates rewrite this.
judged:
- unwinder: llvm-libunwind
  arch: [x86_64, aarch64]
  reads: eh_frame
  reports: pc sp registers
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::layout/libraries.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
- unwinder: llvm-libunwind
  arch: arm
  reads: ehabi
  reports: pc sp registers
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::shapes/every-shape.yaml
