"""An exec: unwinder that makes the calls in its arguments at each walk, and logs all it is told.

{KEY} in a call stands for that field of a request. The first argument is its declarations.
"""
import sys


def main() -> None:
    fields: dict[str, str] = {}
    for line in sys.stdin:
        print(line, end="", file=sys.stderr)
        request, *words = line.split()
        fields.update(word.partition("=")[::2] for word in words)
        if request == "walk":
            calls = [call.format(**fields) for call in sys.argv[2:]]
            print(*calls, sep="\r\n", flush=True)
            for call in calls:
                print(call.split()[0], "->", input(), file=sys.stderr)
        answers = {"truestack": f"unwinder 1 {sys.argv[1]}", "walk": "complete"}
        print(answers.get(request, "ok"), flush=True)


main()
