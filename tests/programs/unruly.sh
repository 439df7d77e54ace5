#!/bin/sh
# An exec: unwinder that reports frame 0 and gives up. At the first walk that any copy of it
# makes, it runs the shell code in $1. $2 is a folder for its notes.
while read -r request pc _; do
    case $request in
    truestack) echo "unwinder 1 name=unruly" ;;
    walk)
        if [ ! -e "$2/done" ]; then
            : >"$2/done"
            eval "$1"
        fi
        echo "report $pc"
        read -r _
        echo "give_up that is all"
        ;;
    *) echo ok ;;
    esac
done
