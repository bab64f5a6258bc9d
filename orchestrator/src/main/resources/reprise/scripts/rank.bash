# shellcheck shell=bash disable=SC2154,SC2034 # The attempt's rank.sh sets the variables and arguments.
# Becomes one rank of the program, with the tracer before any preload that is already there.

rank=${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-${PMIX_RANK:-${JSM_NAMESPACE_RANK:-${SLURM_PROCID:-0}}}}}
# LIKWID has to be told on which processors to count.
if [[ -d $tools && $(</proc/self/status) =~ Cpus_allowed_list:[[:space:]]([0-9,-]+) ]]; then
  processors=${BASH_REMATCH[1]}
fi
describe_rank
set -- "${tool[@]}" "$@"
[[ -n $tracer ]] || exec "$@"

preload=$tracer${LD_PRELOAD:+:$LD_PRELOAD}
[[ -n $node_trace_dir ]] || REPRISE_TRACE_DIR=$traces LD_PRELOAD=$preload exec "$@"

mkdir -p -- "$node_trace_dir" && own=$(mktemp -d "$node_trace_dir/$node_prefix-XXXXXX") || exit
# Launchers signal the program too, so this shell only has to outlive it.
trap : INT TERM HUP
REPRISE_TRACE_DIR=$own LD_PRELOAD=$preload "$@"
status=$?
collect "$own" || status=1
exit "$status"
