#!/usr/bin/env python3
"""A frame-pointer walker for x86_64 and AArch64.

truestack run scenarios/basics -u 'exec:python3 unwinders/example/example.py'
"""
import sys

# Lines that need no reply wait here, and go out with the next one that does.
unsent: list[str] = []


def send(line: str) -> None:
    unsent.append(line + "\n")
    sys.stdout.write("\n".join(unsent))
    sys.stdout.flush()
    unsent.clear()


def previews_in(field: str) -> dict[str, str]:
    """The results that came with the walk, by the call's argument."""
    items = iter(field.split(","))
    return dict(zip(items, items))


def read(call: str, place: str, previews: dict[str, str]) -> str | None:
    """Returns None if it cannot be read."""
    if result := previews.get(place):
        unsent.append(f"&{call} {place}")  # Still a read, so truestack must hear of it.
        return result
    send(f"{call} {place}")
    status, *results = input().split()
    return results[0] if status == "ok" else None


def walk(fields: dict[str, str], fp_register: str) -> str:
    """Reports the frames at one stop, and returns how the walk ended."""
    words = previews_in(fields.get("read_word", ""))
    unsent.append(f"&report pc={fields['pc']}")
    fp = read("read_register", fp_register, previews_in(fields.get("read_register", "")))
    if fp is None:
        return "give_up the frame pointer is unknown"

    # A frame record is two words: the caller's frame pointer, then the return address.
    record = int(fp, 16)
    while record != 0:
        link = read("read_word", hex(record), words)
        return_address = read("read_word", hex((record + 8) % 2**64), words)
        if link is None or return_address is None:
            return "give_up a frame record is unreadable"
        unsent.append(f"&report pc={return_address}")
        callers_record = int(link, 16)
        if 0 < callers_record <= record:
            return "give_up the chain does not lead up the stack"
        record = callers_record
    return "complete"


def main() -> None:
    fp_register = ""
    for line in sys.stdin:
        request, *words = line.split()
        fields = dict(word.partition("=")[::2] for word in words)
        if request == "truestack":
            send("unwinder 1 name=example.py arches=x86_64,aarch64")
        elif request == "open":
            fp_register = hex(int(fields["fp_register"]))
            send("ok previews")
        elif request == "walk":
            send(walk(fields, fp_register))
        else:
            send("ok")


if __name__ == "__main__":
    main()
