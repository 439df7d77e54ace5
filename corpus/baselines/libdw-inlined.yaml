# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: main, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: scoped, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: scoped, diagnosis: frame repeated, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: growing, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: growing, diagnosis: frame repeated, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: growing, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: scoped, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: main, diagnosis: stopped early, verdict: cut_short, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-sparcv9-gcc-O2', arch: sparcv9, unwinder: 'libdw:inlined', in: growing, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::alloca-sparcv9-gcc-O2', arch: sparcv9, unwinder: 'libdw:inlined', in: scoped, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::alloca-sparcv9-gcc-O2', arch: sparcv9, unwinder: 'libdw:inlined', in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: main, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: step, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: step, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 5, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: apply_twice, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: apply_twice, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 3, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: twice_successor, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: twice_successor, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: main, diagnosis: stopped early, verdict: cut_short, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: 'libdw:inlined', in: step, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 2, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: 'libdw:inlined', in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: main, diagnosis: signature bits left in, verdict: wrong, blame: unwinder, pcs: 38, why: it does not strip signatures}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: step, diagnosis: signature bits left in, verdict: wrong, blame: unwinder, pcs: 49, why: it does not strip signatures}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: step, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 10, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: apply_twice, diagnosis: signature bits left in, verdict: wrong, blame: unwinder, pcs: 8, why: it does not strip signatures}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: apply_twice, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 4, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: twice_successor, diagnosis: signature bits left in, verdict: wrong, blame: unwinder, pcs: 4, why: it does not strip signatures}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: twice_successor, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: main, diagnosis: stopped early, verdict: cut_short, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: twice_successor, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, at: 68bc6513 8, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch_signed-aarch64-gcc-O2', arch: aarch64, unwinder: 'libdw:inlined', in: main, diagnosis: signature bits left in, verdict: wrong, blame: unwinder, pcs: 16, why: it does not strip signatures}
  - {scenario: 'corpus::dispatch_signed-aarch64-gcc-O2', arch: aarch64, unwinder: 'libdw:inlined', in: step, diagnosis: signature bits left in, verdict: wrong, blame: unwinder, pcs: 53, why: it does not strip signatures}
  - {scenario: 'corpus::dispatch_signed-aarch64-gcc-O2', arch: aarch64, unwinder: 'libdw:inlined', in: apply_twice, diagnosis: signature bits left in, verdict: wrong, blame: unwinder, pcs: 10, why: it does not strip signatures}
  - {scenario: 'corpus::dispatch_signed-aarch64-gcc-O2', arch: aarch64, unwinder: 'libdw:inlined', in: twice_successor, diagnosis: signature bits left in, verdict: wrong, blame: unwinder, pcs: 5, why: it does not strip signatures}
  - {scenario: 'corpus::noreturn-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: main, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::noreturn-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: last_words, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::noreturn-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: last_words, diagnosis: frame repeated, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::noreturn-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: finish, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: main, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: aligned_only, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 4, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: aligned_only, diagnosis: frame repeated, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: aligned_with_alloca, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 4, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: aligned_with_alloca, diagnosis: frame repeated, verdict: wrong, blame: metadata, pcs: 3, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: aligned_with_alloca, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: aligned_only, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: main, diagnosis: stopped early, verdict: cut_short, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-sparcv9-gcc-O2', arch: sparcv9, unwinder: 'libdw:inlined', in: aligned_with_alloca, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::realign-sparcv9-gcc-O2', arch: sparcv9, unwinder: 'libdw:inlined', in: aligned_only, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::realign-sparcv9-gcc-O2', arch: sparcv9, unwinder: 'libdw:inlined', in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::realign-x86_64-gcc-O2', arch: x86_64, unwinder: 'libdw:inlined', in: aligned_with_alloca, diagnosis: wrong register, verdict: wrong, blame: metadata, pcs: 2, why: gcc keeps rules by rbp after rbp is restored}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: main, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: shrink_wrapped, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: shrink_wrapped, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: crowded, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: crowded, diagnosis: frame repeated, verdict: wrong, blame: metadata, pcs: 5, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: sum_of, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: sum_of, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 3, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: crowded, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: 'libdw:inlined', in: main, diagnosis: stopped early, verdict: cut_short, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-sparcv9-gcc-O2', arch: sparcv9, unwinder: 'libdw:inlined', in: shrink_wrapped, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::registers-sparcv9-gcc-O2', arch: sparcv9, unwinder: 'libdw:inlined', in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::alloca-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: growing, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 6, at: aebbc5ba 4a 4c 4e 50 52 54, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::alloca-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: scoped, diagnosis: stopped early, verdict: cut_short, blame: metadata, pcs: 7, at: 7ce86d1e 60 62 64 66 68 6a 6c, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::alloca-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: cffa0848 18, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::dispatch-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: step, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 9, at: 0c94a5c2 26 2a 44 48 68 6c 88 9a 9e, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::dispatch-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: apply_twice, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, at: 23db7cdb 12, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::dispatch-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: twice_successor, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 2, at: e555309d 10 14, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::dispatch-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: dbc7b01c 76, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::realign-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: aligned_with_alloca, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 7, at: aeeb4afd 52 54 56 58 5a 5c 5e, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::realign-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: aligned_only, diagnosis: stopped early, verdict: cut_short, blame: metadata, pcs: 5, at: 77747c66 3e 40 42 44 46, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::realign-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: 76edf8ab 18, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::registers-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: shrink_wrapped, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: fd99336a 1c, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::registers-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: sum_of, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: f0ad74b3 48, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::registers-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: crowded, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: 06d944d0 c4, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::registers-riscv64-clang-O2', arch: riscv64, unwinder: 'libdw:inlined', in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: ac45713f 34, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::dispatch-arm-clang-O2', arch: arm, unwinder: 'libdw:inlined', in: step, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 4, at: 538bc932 3c 58 7c a8}
  - {scenario: 'corpus::dispatch-arm-clang-O2', arch: arm, unwinder: 'libdw:inlined', in: apply_twice, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, at: 9ec4f065 18}
  - {scenario: 'corpus::dispatch-arm-clang-O2', arch: arm, unwinder: 'libdw:inlined', in: twice_successor, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, at: e5678939 c}
  - {scenario: 'corpus::registers-arm-clang-O2', arch: arm, unwinder: 'libdw:inlined', in: sum_of, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 3, at: 4bfaa58d f8 fc 100}
  - {scenario: 'corpus::registers-arm-clang-O2', arch: arm, unwinder: 'libdw:inlined', in: crowded, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: 1128e4bc 90}
# What was judged, since less is a regression too. Updates rewrite this.
judged:
- unwinder: libdw:inlined
  arch: [aarch64, sparcv9, riscv64]
  reads: eh_frame debug_frame debug_info
  reports: pc sp registers logical_frames
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::layout/libraries.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
- unwinder: libdw:inlined
  arch: riscv64
  reads: eh_frame debug_frame debug_info
  reports: pc sp registers logical_frames
  scenarios:
  - corpus::alloca-riscv64-clang-O2
  - corpus::alloca-riscv64-gcc-O2
  - corpus::dispatch-riscv64-clang-O2
  - corpus::dispatch-riscv64-gcc-O2
  - corpus::noreturn-riscv64-clang-O2
  - corpus::noreturn-riscv64-gcc-O2
  - corpus::realign-riscv64-clang-O2
  - corpus::realign-riscv64-gcc-O2
  - corpus::registers-riscv64-clang-O2
  - corpus::registers-riscv64-gcc-O2
- unwinder: libdw:inlined
  arch: sparcv9
  reads: eh_frame debug_frame debug_info
  reports: pc sp registers logical_frames
  scenarios:
  - corpus::alloca-sparcv9-clang-O2
  - corpus::alloca-sparcv9-gcc-O2
  - corpus::dispatch-sparcv9-clang-O2
  - corpus::dispatch-sparcv9-gcc-O2
  - corpus::noreturn-sparcv9-clang-O2
  - corpus::noreturn-sparcv9-gcc-O2
  - corpus::realign-sparcv9-gcc-O2
  - corpus::registers-sparcv9-clang-O2
  - corpus::registers-sparcv9-gcc-O2
- unwinder: libdw:inlined
  arch: aarch64
  reads: eh_frame debug_frame debug_info
  reports: pc sp registers logical_frames
  scenarios:
  - corpus::alloca-aarch64-clang-O2
  - corpus::alloca-aarch64-gcc-O2
  - corpus::dispatch-aarch64-clang-O2
  - corpus::dispatch-aarch64-gcc-O2
  - corpus::dispatch_signed-aarch64-clang-O2
  - corpus::dispatch_signed-aarch64-gcc-O2
  - corpus::noreturn-aarch64-clang-O2
  - corpus::noreturn-aarch64-gcc-O2
  - corpus::realign-aarch64-clang-O2
  - corpus::realign-aarch64-gcc-O2
  - corpus::registers-aarch64-clang-O2
  - corpus::registers-aarch64-gcc-O2
- unwinder: libdw:inlined
  arch: arm
  reads: eh_frame debug_frame debug_info
  reports: pc sp registers logical_frames
  loses: r9 d8 d9 d10 d11 d12 d13 d14 d15
  scenarios:
  - {scenario: 'corpus::alloca-arm-clang-O2', recovered: 9137, at: 2e467220}
  - {scenario: 'corpus::alloca-arm-gcc-O2', recovered: 9374, at: b4478de5}
  - {scenario: 'corpus::dispatch-arm-clang-O2', recovered: 2702, at: bcd7658f}
  - {scenario: 'corpus::dispatch-arm-gcc-O2', recovered: 2625, at: 36834a6a}
  - {scenario: 'corpus::noreturn-arm-clang-O2', recovered: 1039, at: 94c838c5}
  - {scenario: 'corpus::noreturn-arm-gcc-O2', recovered: 1354, at: 289cc2bc}
  - {scenario: 'corpus::realign-arm-clang-O2', recovered: 3906, at: 0a3ad808}
  - {scenario: 'corpus::realign-arm-gcc-O2', recovered: 4088, at: 10613d39}
  - {scenario: 'corpus::registers-arm-clang-O2', recovered: 4264, at: cef4f490}
  - {scenario: 'corpus::registers-arm-gcc-O2', recovered: 4040, at: d33fa556}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', recovered: 378, at: 09cfd619}
  - {scenario: 'truestack::damage/smashed-return.yaml', recovered: 175, at: 8dabab7f}
  - {scenario: 'truestack::shapes/every-shape.yaml', recovered: 1106, at: 01a2e0c9}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', recovered: 413, at: f6495979}
- unwinder: libdw:inlined
  arch: x86_64
  reads: eh_frame debug_frame debug_info
  reports: pc sp registers logical_frames
  loses: rbx
  scenarios:
  - {scenario: 'corpus::alloca-x86_64-clang-O2', recovered: 9569, at: a91df88b}
  - {scenario: 'corpus::alloca-x86_64-gcc-O2', recovered: 7666, at: 0775f465}
  - {scenario: 'corpus::dispatch-x86_64-clang-O2', recovered: 2323, at: accdb8b7}
  - {scenario: 'corpus::dispatch-x86_64-gcc-O2', recovered: 2401, at: 908f7bfa}
  - {scenario: 'corpus::noreturn-x86_64-clang-O2', recovered: 923, at: a53963fd}
  - {scenario: 'corpus::noreturn-x86_64-gcc-O2', recovered: 1044, at: 95a94d0d}
  - {scenario: 'corpus::realign-x86_64-clang-O2', recovered: 3317, at: bfa49525}
  - {scenario: 'corpus::realign-x86_64-gcc-O2', recovered: 3250, at: 7a4db262}
  - {scenario: 'corpus::registers-x86_64-clang-O2', recovered: 4663, at: 74042cab}
  - {scenario: 'corpus::registers-x86_64-gcc-O2', recovered: 4086, at: 85526918}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', recovered: 205, at: 3b854dc8}
  - {scenario: 'truestack::damage/smashed-return.yaml', recovered: 168, at: 22338a0c}
  - {scenario: 'truestack::layout/libraries.yaml', recovered: 437, at: a05b83e9}
  - {scenario: 'truestack::shapes/every-shape.yaml', recovered: 1283, at: 049e3c76}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', recovered: 361, at: 4573739e}
