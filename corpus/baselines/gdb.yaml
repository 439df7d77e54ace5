# Known failures, for `truestack run --baseline`. Give any entry a `why` or a `link`.
format: 1
known:
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: main, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: scoped, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: scoped, diagnosis: frame repeated, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: growing, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: growing, diagnosis: frame repeated, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: growing, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: scoped, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: main, diagnosis: stopped early, verdict: gave_up, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::alloca-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::alloca-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: scoped, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::alloca-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: fill_and_sum, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::alloca-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: growing, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::alloca-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::alloca-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: scoped, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::alloca-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: fill_and_sum, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 20, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::alloca-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: growing, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::alloca-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: growing, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::alloca-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: scoped, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::alloca-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: main, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: step, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: step, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 5, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: apply_twice, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: apply_twice, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 3, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: twice_successor, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: twice_successor, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: main, diagnosis: stopped early, verdict: gave_up, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: step, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: successor, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: apply, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: twice, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: apply_twice, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: twice_successor, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: is_even, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: is_odd, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: step, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: successor, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 2, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: apply, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: twice, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 2, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: apply_twice, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: twice_successor, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: step, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 2, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: is_even, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 7, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: is_odd, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 5, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::dispatch-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: main, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: step, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: step, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 10, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: apply_twice, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: apply_twice, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 4, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: twice_successor, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: twice_successor, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::dispatch_signed-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: main, diagnosis: stopped early, verdict: gave_up, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::noreturn-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: main, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::noreturn-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: last_words, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::noreturn-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: last_words, diagnosis: frame repeated, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::noreturn-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: finish, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::noreturn-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::noreturn-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: neighbour, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::noreturn-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: last_words, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::noreturn-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: finish, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::noreturn-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: exit_program, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 2, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::noreturn-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::noreturn-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: neighbour, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 2, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::noreturn-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: last_words, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::noreturn-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: finish, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::noreturn-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: exit_program, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 2, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: main, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: aligned_only, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 4, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: aligned_only, diagnosis: frame repeated, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: aligned_with_alloca, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 4, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: aligned_with_alloca, diagnosis: frame repeated, verdict: wrong, blame: metadata, pcs: 3, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: aligned_with_alloca, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: aligned_only, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: main, diagnosis: stopped early, verdict: gave_up, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::realign-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::realign-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: aligned_only, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::realign-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: fill, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 14, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::realign-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: aligned_with_alloca, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::realign-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: aligned_with_alloca, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::realign-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: aligned_only, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::realign-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::realign-x86_64-gcc-O2', arch: x86_64, unwinder: gdb, in: aligned_with_alloca, diagnosis: wrong register, verdict: wrong, blame: metadata, pcs: 1, why: gcc keeps rules by rbp after rbp is restored}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: main, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: shrink_wrapped, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: shrink_wrapped, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: crowded, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: crowded, diagnosis: frame repeated, verdict: wrong, blame: metadata, pcs: 5, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: sum_of, diagnosis: wrong sp, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: sum_of, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 3, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: crowded, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 2, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-aarch64-clang-O2', arch: aarch64, unwinder: gdb, in: main, diagnosis: stopped early, verdict: gave_up, blame: metadata, pcs: 1, why: clang has no rows inside prologues and epilogues}
  - {scenario: 'corpus::registers-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::registers-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: shrink_wrapped, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::registers-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: crowded, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::registers-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: successor, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::registers-sparcv9-clang-O2', arch: sparcv9, unwinder: gdb, in: sum_of, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::registers-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::registers-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: shrink_wrapped, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::registers-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: shrink_wrapped, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'corpus::registers-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: crowded, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::registers-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: successor, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 2, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::registers-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: sum_of, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::registers-sparcv9-gcc-O2', arch: sparcv9, unwinder: gdb, in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, why: gcc has no row for the delay slot of return}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: sparcv9, unwinder: gdb, in: aligned, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: sparcv9, unwinder: gdb, in: fixed, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: sparcv9, unwinder: gdb, in: dynamic, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::shapes/every-shape.yaml', arch: sparcv9, unwinder: gdb, in: leaf, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 7, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: sparcv9, unwinder: gdb, in: neighbour, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 7, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: sparcv9, unwinder: gdb, in: fail, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::calls/noreturn-after-neighbour.yaml', arch: sparcv9, unwinder: gdb, in: die, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::layout/libraries.yaml', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::layout/libraries.yaml', arch: sparcv9, unwinder: gdb, in: enter, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::layout/libraries.yaml', arch: sparcv9, unwinder: gdb, in: forward, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 10, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::layout/libraries.yaml', arch: sparcv9, unwinder: gdb, in: callback, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: sparcv9, unwinder: gdb, in: handler, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: sparcv9, unwinder: gdb, in: leaf, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::signals/fault-in-leaf.yaml', arch: sparcv9, unwinder: gdb, in: helper, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 7, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: sparcv9, unwinder: gdb, in: main, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: sparcv9, unwinder: gdb, in: inner, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 1, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'truestack::damage/smashed-return.yaml', arch: sparcv9, unwinder: gdb, in: leaf, diagnosis: stack bias missing, verdict: wrong, blame: unwinder, pcs: 7, why: in a leaf and before save the caller's sp is 2047 too high}
  - {scenario: 'corpus::alloca-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: growing, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 6, at: aebbc5ba 4a 4c 4e 50 52 54, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::alloca-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: scoped, diagnosis: stopped early, verdict: gave_up, blame: metadata, pcs: 7, at: 7ce86d1e 60 62 64 66 68 6a 6c, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::alloca-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: cffa0848 18, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::dispatch-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: step, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 9, at: 0c94a5c2 26 2a 44 48 68 6c 88 9a 9e, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::dispatch-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: apply_twice, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, at: 23db7cdb 12, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::dispatch-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: twice_successor, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 2, at: e555309d 10 14, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::dispatch-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: dbc7b01c 76, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::realign-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: aligned_with_alloca, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 7, at: aeeb4afd 52 54 56 58 5a 5c 5e, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::realign-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: aligned_only, diagnosis: stopped early, verdict: gave_up, blame: metadata, pcs: 5, at: 77747c66 3e 40 42 44 46, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::realign-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: 76edf8ab 18, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::registers-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: shrink_wrapped, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: fd99336a 1c, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::registers-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: sum_of, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: f0ad74b3 48, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::registers-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: crowded, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: 06d944d0 c4, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::registers-riscv64-clang-O2', arch: riscv64, unwinder: gdb, in: main, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: ac45713f 34, why: clang has no rows inside epilogues}
  - {scenario: 'corpus::dispatch-arm-clang-O2', arch: arm, unwinder: gdb, in: step, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 4, at: 538bc932 3c 58 7c a8}
  - {scenario: 'corpus::dispatch-arm-clang-O2', arch: arm, unwinder: gdb, in: apply_twice, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, at: 9ec4f065 18}
  - {scenario: 'corpus::dispatch-arm-clang-O2', arch: arm, unwinder: gdb, in: twice_successor, diagnosis: caller skipped, verdict: wrong, blame: metadata, pcs: 1, at: e5678939 c}
  - {scenario: 'corpus::registers-arm-clang-O2', arch: arm, unwinder: gdb, in: sum_of, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 3, at: 4bfaa58d f8 fc 100}
  - {scenario: 'corpus::registers-arm-clang-O2', arch: arm, unwinder: gdb, in: crowded, diagnosis: frame invented, verdict: wrong, blame: metadata, pcs: 1, at: 1128e4bc 90}
# What was judged, since less is a regression too. Updates rewrite this.
judged:
- unwinder: gdb
  arch: [x86_64, aarch64, sparcv9, riscv64]
  reads: eh_frame debug_frame
  reports: pc sp registers
  scenarios:
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::layout/libraries.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
- unwinder: gdb
  arch: riscv64
  reads: eh_frame debug_frame
  reports: pc sp registers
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
- unwinder: gdb
  arch: sparcv9
  reads: eh_frame debug_frame
  reports: pc sp registers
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
- unwinder: gdb
  arch: aarch64
  reads: eh_frame debug_frame
  reports: pc sp registers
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
- unwinder: gdb
  arch: x86_64
  reads: eh_frame debug_frame
  reports: pc sp registers
  scenarios:
  - corpus::alloca-x86_64-clang-O2
  - corpus::alloca-x86_64-gcc-O2
  - corpus::dispatch-x86_64-clang-O2
  - corpus::dispatch-x86_64-gcc-O2
  - corpus::noreturn-x86_64-clang-O2
  - corpus::noreturn-x86_64-gcc-O2
  - corpus::realign-x86_64-clang-O2
  - corpus::realign-x86_64-gcc-O2
  - corpus::registers-x86_64-clang-O2
  - corpus::registers-x86_64-gcc-O2
- unwinder: gdb
  arch: arm
  reads: eh_frame debug_frame ehabi
  reports: pc sp registers
  scenarios:
  - corpus::alloca-arm-clang-O2
  - corpus::alloca-arm-gcc-O2
  - corpus::dispatch-arm-clang-O2
  - corpus::dispatch-arm-gcc-O2
  - corpus::noreturn-arm-clang-O2
  - corpus::noreturn-arm-gcc-O2
  - corpus::realign-arm-clang-O2
  - corpus::realign-arm-gcc-O2
  - corpus::registers-arm-clang-O2
  - corpus::registers-arm-gcc-O2
  - truestack::calls/noreturn-after-neighbour.yaml
  - truestack::damage/smashed-return.yaml
  - truestack::shapes/every-shape.yaml
  - truestack::signals/fault-in-leaf.yaml
