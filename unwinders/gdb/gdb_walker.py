"""Runs inside gdb, and reports its frames in the protocol of docs/unwinders.md."""
import os
import re
import sys
from typing import NamedTuple
from urllib.parse import quote

import gdb  # type: ignore[import]

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(__file__))
from remote_walker import REGISTER_DEPTH, Fields, RemoteWalker, has_zstd, leave

SETTINGS = [
    "confirm off",
    "osabi GNU/Linux",
    "backtrace past-main on",
    "backtrace past-entry on",
    # The watchdog's clock is fair on a busy machine, and this one is not.
    "remotetimeout 1000000",
    # A module is data. It must not make gdb run a script, or look on the host or the network.
    "auto-load off",
    "debug-file-directory",
]

# A failed assertion is reported as a crash, and then ends only the command, as if the user had
# chosen to go on.
ON_INTERNAL_ERROR = ["quit no", "corefile no", "backtrace off"]

ARCHITECTURES = {"x86_64": "i386:x86-64", "aarch64": "aarch64", "sparcv9": "sparc:v9",
                 "riscv64": "riscv:rv64", "arm": "arm"}

# gdb's names for the callee-saved registers, by DWARF number.
REGISTERS = {
    "x86_64": {3: "rbx", 6: "rbp"} | {n: f"r{n}" for n in range(12, 16)},
    "aarch64": {n: f"x{n}" for n in range(19, 30)} | {64 + n: f"z{n}" for n in range(8, 16)},
    "sparcv9": dict(enumerate("l0 l1 l2 l3 l4 l5 l6 l7 i0 i1 i2 i3 i4 i5 fp i7".split(), 16)),
    "riscv64": {first + n: f"{kind}{n}" for first, kind in [(0, "x"), (32, "f")]
                for n in [8, 9, *range(18, 28)]},
    "arm": {n: f"r{n}" for n in range(4, 12)} | {256 + n: f"d{n}" for n in range(8, 16)},
}

# gdb makes these up from debug information. They have no place on the stack.
VIRTUAL_FRAMES = (gdb.INLINE_FRAME, gdb.TAILCALL_FRAME)

# A version and an action come before the descriptor's two pointers.
JIT_POINTERS_OFFSET = 8


class Register(NamedTuple):
    """What would be slow to look up in every frame."""
    key: str
    handle: "gdb.RegisterDescriptor | str"
    is_vector: bool
    mask: int


def find_register(frame: gdb.Frame, key: str, name: str) -> Register:
    handle = frame.architecture().registers().find(name) or name
    kind = frame.read_register(handle).type
    is_vector = kind.code == gdb.TYPE_CODE_ARRAY
    size = (kind.target() if is_vector else kind).sizeof
    return Register(f" {key}=", handle, is_vector, 2**(8 * size) - 1)


def register_fields(frame: gdb.Frame, registers: list[Register]) -> str:
    """Leaves out those whose value gdb does not know."""
    fields = ""
    for key, handle, is_vector, mask in registers:
        try:
            value = frame.read_register(handle)
            fields += key + hex(int(value[0] if is_vector else value) & mask)
        except gdb.error:
            pass
    return fields


def was_built_for(arch: str) -> bool:
    command = f"set architecture {ARCHITECTURES[arch]}"
    return command in gdb.execute(f"complete {command}", to_string=True).splitlines()


def tables_read() -> str:
    """gdb 13 and later read zstd if they were linked with it."""
    reads_zstd = has_zstd() and int(re.findall(r"(\d+)\.", gdb.VERSION)[0]) >= 13
    return "eh_frame,debug_frame,ehabi,debug_files,registered_dwarf" + (",zstd" if reads_zstd else "")


def jit_descriptor() -> int:
    """0 if no module has one."""
    try:
        return int(gdb.parse_and_eval("(unsigned long) &__jit_debug_descriptor"))
    except gdb.error:
        return 0


def jit_entries() -> list[int]:
    """The links of the list of generated code, as far as it can be read."""
    entries: list[int] = []
    descriptor = jit_descriptor()
    word_size = gdb.lookup_type("unsigned long").sizeof
    link = descriptor + JIT_POINTERS_OFFSET + word_size if descriptor else 0
    try:
        while link and link not in entries:
            entries.append(link)
            link = int(gdb.parse_and_eval(f"*(unsigned long *) {link}"))
    except gdb.error:
        pass
    return entries


class Walker(RemoteWalker):
    def __init__(self) -> None:
        super().__init__()
        self.registers: dict[int, str] = {}
        self.sp: list[Register] = []
        self.saved: list[Register] = []
        self.socket = ""
        self.is_connected = False
        self.jit_entries: list[int] = []
        self.has_jit_list = False
        self.paths: dict[str, list[str]] = {}
        self.answer = ""

    def on_truestack(self, fields: Fields) -> str:
        about = quote("the GNU debugger, through its remote protocol")
        arches = ",".join(filter(was_built_for, ARCHITECTURES)) or "none"
        return (f"unwinder 1 name=gdb about={about} version={quote(gdb.VERSION)} "
                f"arches={arches} reads={tables_read()} reports=sp,registers")

    def on_open(self, fields: Fields) -> str:
        arch = fields["arch"]
        self.registers = REGISTERS[arch]
        self.socket = fields["socket"]
        endian = "big" if fields["big_endian"] == "1" else "little"
        try:
            for setting in [f"architecture {ARCHITECTURES[arch]}", f"endian {endian}", *SETTINGS]:
                gdb.execute(f"set {setting}", to_string=True)
            for setting in ON_INTERNAL_ERROR:
                gdb.execute(f"maintenance set internal-error {setting}")
        except gdb.error as error:
            return f"refuse {error}"
        return "ok"

    def on_module_loaded(self, fields: Fields) -> str:
        self.paths[fields["id"]] = [fields[key] for key in ("path", "debug_path") if key in fields]
        for path in self.paths[fields["id"]]:
            gdb.execute(f"add-symbol-file {path} -o {fields['load_bias']}", to_string=True)
        self.has_jit_list = jit_descriptor() != 0
        return "ok"

    def on_module_unloaded(self, fields: Fields) -> str:
        for path in self.paths.pop(fields["id"]):
            gdb.execute(f"remove-symbol-file {path}", to_string=True)
        return "ok"

    def connect(self) -> None:
        """Waits for a walk, as only that tells the stub how long the vector registers are."""
        try:
            gdb.execute(f"target remote {self.socket}")
        except gdb.error:
            # It also prints frame 0, which may fail as the walk is about to.
            if gdb.selected_inferior().connection is None:
                raise
        self.is_connected = True
        self.sp = []  # Handles belong to a connection's architecture.
        self.jit_entries = jit_entries()

    def notice_generated_code(self) -> None:
        """gdb reads the list when it attaches, and at a breakpoint, to which it never runs here."""
        gdb.execute("maintenance flush dcache", to_string=True)
        if jit_entries() != self.jit_entries:
            gdb.execute("disconnect", to_string=True)
            self.is_connected = False
            self.connect()

    def report_frame(self, frame: gdb.Frame) -> bool:
        if not self.sp:
            self.saved = [find_register(frame, f"r{number}", name)
                          for number, name in self.registers.items()]
            self.sp = [find_register(frame, "sp", "sp")]
        sp = register_fields(frame, self.sp)
        if not sp:
            raise gdb.error("the sp of a frame is unknown")
        pc, depth = hex(frame.pc()), frame.level()
        saved = register_fields(frame, self.saved) if depth < REGISTER_DEPTH else ""
        return self.report(f"pc={pc}{sp}{saved}", depth)

    def on_walk(self, fields: Fields) -> str:
        # An internal error's text is only printed, and only a command's output can be captured.
        printed = gdb.execute("truestack-walk", to_string=True)
        failure = re.search(r"internal-error: (.*?)\.?$", printed, re.MULTILINE)
        if not failure and self.answer:
            return self.answer
        reason = f"had an internal error: {failure[1]}" if failure else "was interrupted"
        if gdb.selected_inferior().connection is None:
            leave(f"gdb {reason}")
        os.write(2, printed.encode())
        return f"crash {reason}"

    def try_walk(self) -> None:
        self.answer = ""
        try:
            if not self.is_connected:
                self.connect()
            elif self.has_jit_list:
                self.notice_generated_code()
            self.answer = self.walk()
        except KeyboardInterrupt:
            pass  # This is how gdb ends a command after an internal error.

    def walk(self) -> str:
        try:
            # As when a process has run: memory, registers and frames are forgotten. Tables stay.
            gdb.execute("maintenance flush dcache", to_string=True)
            gdb.execute("maintenance flush register-cache", to_string=True)
            frame = gdb.newest_frame()
            while frame.type() in VIRTUAL_FRAMES or self.report_frame(frame):
                caller = frame.older()
                if caller is None:
                    return self.ending(frame.unwind_stop_reason())
                frame = caller
            return "unstated"
        except gdb.error as error:
            return f"give_up {error}"

    @staticmethod
    def ending(reason: int) -> str:
        if reason == gdb.FRAME_UNWIND_OUTERMOST:
            return "complete"
        if reason == gdb.FRAME_UNWIND_NO_REASON:
            return "unstated"
        return f"give_up {gdb.frame_stop_reason_string(reason)}"


class WalkCommand(gdb.Command):  # type: ignore[misc]
    def invoke(self, argument: str, from_tty: bool) -> None:
        walker.try_walk()


WalkCommand("truestack-walk", gdb.COMMAND_NONE)
# No unwinder in Python is loaded, and looking for one in each frame is slow.
gdb._execute_unwinders = lambda frame: None
walker = Walker()
walker.serve()
