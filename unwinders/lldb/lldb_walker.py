"""Runs inside lldb, and reports its frames in the protocol of docs/unwinders.md."""
import itertools
import os
import re
import sys
from urllib.parse import quote

import lldb  # type: ignore[import]

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(__file__))
from remote_walker import REGISTER_DEPTH, Fields, RemoteWalker, has_zstd, leave

SETTINGS = [
    # The watchdog's clock is fair on a busy machine, and this one is not.
    "plugin.process.gdb-remote.packet-timeout 1000000",
    # A module is data. It must not make lldb run a script, or look on the host or the network.
    "target.load-script-from-symbol-file false",
    "symbols.enable-external-lookup false",
    "target.preload-symbols false",
]

VERSION = re.findall(r"\d+(?:\.\d+)+", lldb.SBDebugger.GetVersionString())[0]
MAJOR_VERSION = int(VERSION.partition(".")[0])

# LLVM's name for each, and the first lldb that knows its ABI. None knows SPARC's.
ARCHITECTURES = {"x86_64": ("X86", 0), "aarch64": ("AArch64", 0), "riscv64": ("RISCV", 18),
                 "arm": ("ARM", 0)}

# The callee-saved registers, by DWARF number, as lldb.c names them.
REGISTERS = {
    "x86_64": {3: "rbx", 6: "rbp"} | {n: f"r{n}" for n in range(12, 16)},
    "aarch64": ({n: f"x{n}" for n in range(19, 29)} | {29: "fp"}
                | {64 + n: f"v{n}" for n in range(8, 16)}),
    "riscv64": {first + n: f"{kind}{n}" for first, kind in [(0, "x"), (32, "f")]
                for n in [8, 9, *range(18, 28)]} | {8: "fp"},
    "arm": {n: f"r{n}" for n in range(4, 12)} | {256 + n: f"d{n}" for n in range(8, 16)},
}

VECTOR = re.compile(r"{(.*?)}")


def arches_built_for() -> list[str]:
    listing = lldb.SBStream()
    lldb.SBDebugger.GetBuildConfiguration().GetValueForKey("targets").GetAsJSON(listing)
    return [arch for arch, (target, since) in ARCHITECTURES.items()
            if f'"{target}"' in listing.GetData() and MAJOR_VERSION >= since]


def check(error: lldb.SBError, task: str) -> None:
    if error.Fail():
        leave(f"lldb could not {task}: {error}")


def frame_format(registers: dict[int, str]) -> str:
    """One call then gives them all, where each would take five. An unknown one is left out."""
    return "".join(f"{{ r{number}=${{frame.reg.{name}}}}}" for number, name in registers.items())


def low_half(vector: re.Match[str]) -> str:
    """lldb shows a vector as its bytes, lowest first."""
    return "0x" + bytes.fromhex(vector[1].replace("0x", ""))[7::-1].hex()


class Walker(RemoteWalker):
    def __init__(self) -> None:
        super().__init__()
        self.debugger = lldb.SBDebugger.Create(False)
        self.debugger.SetAsync(False)
        self.target = lldb.SBTarget()
        self.process = lldb.SBProcess()
        self.triple = ""
        self.socket = ""
        self.modules: dict[str, lldb.SBModule] = {}
        self.new_modules: dict[str, Fields] = {}

    def on_truestack(self, fields: Fields) -> str:
        about = quote("LLVM's debugger, through its remote protocol")
        zstd = ",zstd" if has_zstd() and MAJOR_VERSION >= 16 else ""
        return (f"unwinder 1 name=lldb about={about} version={VERSION} "
                f"arches={','.join(arches_built_for()) or 'none'} "
                f"reads=eh_frame,debug_frame,ehabi,debug_files{zstd} reports=sp,registers")

    def on_open(self, fields: Fields) -> str:
        self.triple = f"{fields['arch']}-unknown-linux-gnu"
        self.socket = fields["socket"]
        result = lldb.SBCommandReturnObject()
        for setting in [*SETTINGS, f"frame-format '{frame_format(REGISTERS[fields['arch']])}'"]:
            self.debugger.GetCommandInterpreter().HandleCommand(f"settings set {setting}", result)
            if not result.Succeeded():
                return f"refuse {result.GetError()}"
        return "ok"

    def on_module_loaded(self, fields: Fields) -> str:
        self.new_modules[fields["id"]] = fields
        return "ok"

    def on_module_unloaded(self, fields: Fields) -> str:
        if not self.new_modules.pop(fields["id"], None):
            self.target.RemoveModule(module := self.modules.pop(fields["id"]))
            self.target.ClearModuleLoadAddress(module)
        return "ok"

    def connect(self) -> None:
        """
        The first module tells lldb the ABI's variant, and is then taken away. With none, lldb
        does not follow the guest's loader to look for libraries on the host.
        """
        error = lldb.SBError()
        path = next((fields["path"] for fields in self.new_modules.values()), "")
        self.target = self.debugger.CreateTarget(path, self.triple, "remote-linux", False, error)
        check(error, "make a target")
        for module in self.target.modules:
            self.target.RemoveModule(module)
        listener = self.debugger.GetListener()
        self.process = self.target.ConnectRemote(listener, f"unix-connect://{self.socket}",
                                                 "gdb-remote", error)
        check(error, "connect")
        # The process counts as stopped once the event that says so has been taken.
        while listener.GetNextEvent(lldb.SBEvent()):
            pass

    def arrive(self) -> None:
        if not self.process.IsValid():
            self.connect()
        for key, fields in self.new_modules.items():
            module = self.target.AddModule(fields["path"], None, None, fields.get("debug_path"))
            check(self.target.SetModuleLoadAddress(module, int(fields["load_bias"], 16)),
                  f"load {fields['name']}")
            self.modules[key] = module
        self.new_modules.clear()
        # After a process has run, lldb forgets its memory, registers and frames. Tables stay.
        check(self.process.Continue(), "reach the stop")

    def report_frame(self, frame: lldb.SBFrame, depth: int) -> bool:
        registers = VECTOR.sub(low_half, str(frame)) if depth < REGISTER_DEPTH else ""
        return self.report(f"pc={frame.GetPC():#x} sp={frame.GetSP():#x}{registers}", depth)

    def on_walk(self, fields: Fields) -> str:
        self.arrive()
        thread = self.process.GetThreadAtIndex(0)
        depth = 0
        is_reported = False
        # Of the frames that lldb shows for one on the stack, only the innermost has the true pc.
        for frame in itertools.takewhile(bool, map(thread.GetFrameAtIndex, itertools.count())):
            if not is_reported and not frame.IsArtificial():
                if not self.report_frame(frame, depth):
                    break
                depth += 1
            is_reported = frame.IsInlined()
        return "unstated"  # lldb does not say why a walk ended.


Walker().serve()
