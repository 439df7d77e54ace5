#!/bin/sh
# An exec: unwinder that reports frame 0 and gives up. At the pc of the first walk that any
# copy of it makes, it runs the shell code in $1. $2 is a folder for its notes.
while read -r request pc _; do
    case $request in
    truestack) echo "unwinder 1 name=unruly" ;;
    walk)
        [ -e "$2/first" ] || echo "$pc" >"$2/first"
        read -r first <"$2/first"
        if [ "$pc" = "$first" ]; then
            eval "$1"
        fi
        echo "report $pc"
        read -r _
        echo "give_up that is all"
        ;;
    *) echo ok ;;
    esac
done
