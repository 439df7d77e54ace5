# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'corpus::windows/alloca-mingw-O2.exe', arch: x86_64, unwinder: dbghelp, in: ___chkstk_ms, diagnosis: stopped early, verdict: cut_short, blame: missing, pcs: 8, why: it pushes registers and has no table entry}
  - {scenario: 'corpus::windows/dispatch-clang-O2.exe', arch: x86_64, unwinder: dbghelp, in: step, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 8, why: it stops in an epilog that ends in a jump}
  - {scenario: 'corpus::windows/dispatch-clang-O2.exe', arch: x86_64, unwinder: dbghelp, in: apply_twice, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 2, why: it stops in an epilog that ends in a jump}
  - {scenario: 'corpus::windows/dispatch-clang-O2.exe', arch: x86_64, unwinder: dbghelp, in: twice_successor, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, why: it stops in an epilog that ends in a jump}
  - {scenario: 'corpus::windows/dispatch-mingw-O2.exe', arch: x86_64, unwinder: dbghelp, in: step, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 8, why: it stops in an epilog that ends in a jump}
  - {scenario: 'corpus::windows/dispatch-mingw-O2.exe', arch: x86_64, unwinder: dbghelp, in: apply_twice, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 2, why: it stops in an epilog that ends in a jump}
  - {scenario: 'corpus::windows/dispatch-mingw-O2.exe', arch: x86_64, unwinder: dbghelp, in: twice_successor, diagnosis: stopped early, verdict: cut_short, blame: unwinder, pcs: 1, why: it stops in an epilog that ends in a jump}
  - {scenario: 'corpus::windows/probes-mingw-O2.exe', arch: x86_64, unwinder: dbghelp, in: ___chkstk_ms, diagnosis: stopped early, verdict: cut_short, blame: missing, pcs: 13, why: it pushes registers and has no table entry}
  - {scenario: 'corpus::windows/realign-mingw-O2.exe', arch: x86_64, unwinder: dbghelp, in: ___chkstk_ms, diagnosis: stopped early, verdict: cut_short, blame: missing, pcs: 8, why: it pushes registers and has no table entry}
  - {scenario: 'corpus::windows/vectors-mingw-O2.exe', arch: x86_64, unwinder: dbghelp, in: ___chkstk_ms, diagnosis: stopped early, verdict: cut_short, blame: missing, pcs: 8, why: it pushes registers and has no table entry}
# What was judged, since less is a regression too. Updates rewrite this.
judged:
- unwinder: dbghelp
  arch: x86_64
  reads: windows_tables
  reports: pc sp registers
  scenarios:
  - corpus::windows/alloca-clang-O2.exe
  - corpus::windows/alloca-mingw-O2.exe
  - corpus::windows/dispatch-clang-O2.exe
  - corpus::windows/dispatch-mingw-O2.exe
  - corpus::windows/noreturn-clang-O2.exe
  - corpus::windows/noreturn-mingw-O2.exe
  - corpus::windows/probes-clang-O2.exe
  - corpus::windows/probes-mingw-O2.exe
  - corpus::windows/realign-clang-O2.exe
  - corpus::windows/realign-mingw-O2.exe
  - corpus::windows/recursion-clang-O2.exe
  - corpus::windows/recursion-mingw-O2.exe
  - corpus::windows/registers-clang-O2.exe
  - corpus::windows/registers-mingw-O2.exe
  - corpus::windows/vectors-clang-O2.exe
  - corpus::windows/vectors-mingw-O2.exe
