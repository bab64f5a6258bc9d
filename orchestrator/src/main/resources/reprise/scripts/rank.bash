# shellcheck shell=bash disable=SC2154,SC2034 # The attempt's rank.sh sets the variables and arguments.
# Becomes one rank of the program, with the tracer and the recorder before any preload that is
# already there.

for rank in "$OMPI_COMM_WORLD_RANK" "$PMI_RANK" "$PMIX_RANK" "$PALS_RANKID" "$FLUX_TASK_RANK" \
  "$JSM_NAMESPACE_RANK" "$ALPS_APP_PE" "$SLURM_PROCID" 0; do
  [[ -z $rank ]] || break
done

[[ -z $recorder ]] || REPRISE_PLACES+="$rank $logs"

[[ $rank != 0 || $FLUX_JOB_ID == "$runners_flux_job" ]] || echo "$FLUX_JOB_ID" >"$attempt/flux-job"
# The launcher may have bound the rank to another lane's processors. Slurm's steps and Flux's jobs
# get their own from the scheduler.
if [[ -n $lane_processors && $HOSTNAME/$SLURM_STEP_ID/$FLUX_JOB_ID == "$runners_place" ]]; then
  taskset -pc "$lane_processors" $$ >/dev/null
fi
# LIKWID has to be told on which processors to count.
if [[ -d $tools && $(</proc/self/status) =~ Cpus_allowed_list:[[:space:]]([0-9,-]+) ]]; then
  processors=${BASH_REMATCH[1]}
fi
describe_rank
# A program that writes beside argv[0] is to find there what it finds at the prompt.
if [[ -n ${name_on_path-} ]] && hash -- "$name_on_path" 2>/dev/null && [[ ${BASH_CMDS[$name_on_path]-} == "$1" ]]; then
  set -- "$name_on_path" "${@:2}"
fi
# Some containers forbid fixed addresses.
[[ -z ${fixes_addresses-} ]] || ! setarch -R true 2>/dev/null || set -- setarch -R "$@"
set -- "${tool[@]}" "$@"
[[ -n $tracer$recorder ]] || exec "$@"

preload=$tracer${tracer:+${recorder:+:}}$recorder${LD_PRELOAD:+:$LD_PRELOAD}
[[ -n $tracer && -n $node_trace_dir ]] || REPRISE_TRACE_DIR=$traces LD_PRELOAD=$preload exec "$@"

mkdir -p -- "$node_trace_dir" && own=$(mktemp -d "$node_trace_dir/$node_prefix-XXXXXX") || exit
# Launchers signal the program too, so this shell only has to outlive it.
trap : INT TERM HUP ALRM
REPRISE_TRACE_DIR=$own REPRISE_SHARED_DIR=$traces LD_PRELOAD=$preload "$@"
status=$?
collect "$own" || status=1
exit "$status"
