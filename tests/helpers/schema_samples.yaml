# Between them these scenarios have every key of the schema. probe_schema.py spoils each in many
# ways. With `call`, the reader does not ask whether the names in a scenario refer to anything.
- {format: 1, about: A, origin: B, arch: [x86_64], functions: {f: }, vector_length: 256,
   stack: {size: 4096}, windows: live, stop: [every], expect: safe}
- {program: p, args: [a], expect: {frames: [f]}, arch: x86_64,
   known: [{in: [f], unwinder: [cfi], arch: [x86_64], verdict: wrong, diagnosis: loop,
            blame: missing, why: W}]}
- {program: p, walk_from: context,
   signal: [{at: [f], handler: h, stack: above, trampoline: none, walk_from: context}]}
- {program: p, damage: [{set: sp, to: 0}, {unreadable: sp, size: 8}, {cut: 8}, {withhold: [fp]}]}
- {program: p, call: c, functions: {f: }, stacks: {s: {size: 4096, place: above}},
   modules: {m: {base: 0x10000, bias: 0x10000, loaded: true, anonymous: true, format: pe,
                 registered: true},
             n: {at: m}}}
- {program: p, call: c, functions: {
    f: {frame: sp, size: 16, saves: 2, record: top, recurse: 1, sign: a, stack: s, tail_call: g,
        unwind_info: body, module: m, segment: 2}}}
- {program: p, call: c, functions: {
    f: {frame_register: rbp, frame_offset: 16, save_by: move, machine_frame: true,
        unwind_version: 2, padding: false, noreturn_call: g, saves: [rbx],
        calls: [g, {load: m}, {unload: m}]}}}
- {program: p, call: c, functions: {
    f: {method: m, bci: 1,
        locals: [a, {name: b, type: long, value: 1, live: true, in_scope: true, register: true}]},
    g: {line: 1, inlined: [m, {method: m, bci: 1, locals: a}, {line: 1}]}}}
- {program: p, call: c, functions: {
    f: {asm: ret}, g: {asm: {x86_64: ret}}, h: {bytes: c3, unwind_info: {bytes: {x86_64: 0a}}}}}
- {program: p, call: c, functions: {
    f: {frame: hotspot.compiled, with: {compiler: c1, frame_pointer: true, safepoint: true,
                                        osr: true, code: aot, operands: 1, monitors: 1}}}}
- {program: p, call: c, functions: {
    f: {frame: jikes.opt, with: {arguments: 1, siblings: 1}},
    g: {frame: maxine.opt, with: {parameters: 1}},
    h: {frame: azul.c1, with: {class: string}}}}
- arch: x86_64
  core:
    version: 1
    file: core
    thread: 1
    registers: {pc: 0x1000, rsp: 0x2000}
    frames:
      - {in: f, pc: 0x1000, sp: 0x2000, interrupted: true, stated_by: me}
      - {pc: 0x1008, sp: 0x2008, agreed_by: [cfi], registers: {rbx: 3}, kind: compiled,
         compiler: c2, methods: [{method: m, bci: 1}], methods_by: [cfi], found_by: tables}
    zeroed_for: [libdw]
    stand_ins: 1
    end: root
    modules: [{name: a, file: a, debug_file: a.debug, bias: 0, build_id: 6f}]
    mappings: [{start: 0x1000, end: 0x3000, access: rwx}]
    memory: [{at: 0x2000, bytes: 7f}]
