#!/bin/sh
# An `exec:` unwinder that gives one wrong pc. At the next walk it ends $FUZZER, and never answers.
has_walked=false
while read -r request pc _; do
    case $request in
    truestack) echo "unwinder 1 name=stalls" ;;
    walk)
        if $has_walked; then
            # A second signal would end it at once.
            mkdir "$ENDED" 2>/dev/null && kill -TERM "$FUZZER"
            sleep 3000
        fi
        has_walked=true
        echo "report pc=$((${pc#pc=} + 1))"
        read -r _
        echo complete
        ;;
    *) echo ok ;;
    esac
done
