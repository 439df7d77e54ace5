#!/usr/bin/env python3
"""The example walker of truestack 0.1, which waits for the reply to every call."""
import sys


def call(line: str) -> list[int] | None:
    """Makes a call, and returns its results, or None if the answer is no."""
    print(line, flush=True)
    status, *results = input().split()
    return [int(result, 0) for result in results] if status == "ok" else None


def walk(pc: str, fp_register: str) -> str:
    """Reports the frames at one stop, and returns how the walk ended."""
    call(f"report pc={pc}")
    fp = call(f"read_register {fp_register}")
    if fp is None:
        return "give_up the frame pointer is unknown"

    # A frame record is two words: the caller's frame pointer, then the return address.
    record = fp[0]
    while record != 0:
        link = call(f"read_word {record}")
        return_address = call(f"read_word {(record + 8) % 2**64}")
        if link is None or return_address is None:
            return "give_up a frame record is unreadable"
        if call(f"report pc={return_address[0]}") is None:
            return "unstated"
        if 0 < link[0] <= record:
            return "give_up the chain does not lead up the stack"
        record = link[0]
    return "complete"


def main() -> None:
    target: dict[str, str] = {}
    for line in sys.stdin:
        request, *words = line.split()
        fields = dict(word.partition("=")[::2] for word in words)
        if request == "truestack":
            answer = "unwinder 1 name=example.py arches=x86_64,aarch64"
        elif request == "open":
            target, answer = fields, "ok"
        elif request == "walk":
            answer = walk(fields["pc"], target["fp_register"])
        else:
            answer = "ok"
        print(answer, flush=True)


if __name__ == "__main__":
    main()
