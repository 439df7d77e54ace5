#!/bin/sh
# Usage: dump_jvm.sh JDK FOLDER [FLAG]...
# Runs Stopped.java until it sleeps. Leaves FOLDER/core, its main thread's id in FOLDER/thread,
# and the VM's own list of its frames in FOLDER/jstack.
set -eu
jdk=$1 folder=$2
shift 2
[ -f "$folder/Stopped.class" ] || "$jdk/bin/javac" -g -d "$folder" "$(dirname "$0")/Stopped.java"
rm -f "$folder/said"
mkfifo "$folder/said"
MALLOC_ARENA_MAX=1 "$jdk/bin/java" -cp "$folder" -Xbatch -Xmx16m -XX:+UseSerialGC -XX:-UsePerfData \
    -XX:CompressedClassSpaceSize=8m -XX:ReservedCodeCacheSize=16m -XX:CompileCommand=quiet \
    -XX:CompileCommand=exclude,Stopped::main '-XX:CompileCommand=exclude,Stopped::interpreted*' \
    -XX:CompileCommand=dontinline,Stopped::deoptimised "$@" Stopped >"$folder/said" &
pid=$!
trap 'kill "$pid"' EXIT
read -r _ <"$folder/said"

# The launcher's first thread only waits. The next one runs main().
thread=$(find "/proc/$pid/task" -mindepth 2 -maxdepth 2 -name comm ! -path "*/task/$pid/*" \
    -exec grep -lx java {} + | cut -d/ -f5)
echo "$thread" >"$folder/thread"
until "$jdk/bin/jstack" "$pid" | tee "$folder/jstack" | grep 'Thread.sleep.*Native Method' >/dev/null; do sleep 1; done
gcore -o "$folder/core" "$pid" >"$folder/gcore.log" 2>&1
mv "$folder/core.$pid" "$folder/core"
