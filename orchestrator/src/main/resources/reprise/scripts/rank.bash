# shellcheck shell=bash disable=SC2154 # The attempt's rank.sh sets the variables and arguments.
# Becomes one rank of the program, with the tracer before any preload that is already there.

if [[ -z $node_trace_dir ]]; then
  REPRISE_TRACE_DIR=$traces LD_PRELOAD=$tracer${LD_PRELOAD:+:$LD_PRELOAD} exec "$@"
fi

mkdir -p -- "$node_trace_dir" && own=$(mktemp -d "$node_trace_dir/reprise-XXXXXX") || exit
# Launchers signal the program too, so this shell only has to outlive it.
trap : INT TERM HUP
REPRISE_TRACE_DIR=$own LD_PRELOAD=$tracer${LD_PRELOAD:+:$LD_PRELOAD} "$@"
status=$?
shopt -s nullglob
for trace in "$own"/*; do
  mv -- "$trace" "$traces/" || : >"$traces/${trace##*/}.cut"
done
rm -rf -- "$own"
exit "$status"
