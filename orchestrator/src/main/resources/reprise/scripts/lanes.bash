# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# Makes runs side by side. Each lane is a runner of its own, on processors of its own. It goes
# through all of the job's runs, and takes those that no other lane has claimed.

lane_pids=() claims=${tasks%.tasks}.$element.claims-${job_token%+*}

# Sets processors to those that this job may use, with the hardware threads of a core together,
# and threads_per_core.
find_processors() {
  local -A is_allowed=() cores=()
  local ranges range core processor
  [[ $(</proc/$$/status) =~ Cpus_allowed_list:[[:space:]]([0-9,-]+) ]]
  IFS=, read -ra ranges <<<"${BASH_REMATCH[1]}"
  for range in "${ranges[@]}"; do
    for ((processor = ${range%-*}; processor <= ${range#*-}; processor++)); do is_allowed[$processor]=yes; done
  done
  while IFS=, read -r _ core processor; do
    [[ -z ${is_allowed[$processor]-} ]] || processors+=("$processor") cores[$core]=yes
  done < <(lscpu --parse=SOCKET,CORE,CPU | grep -v '^#' | sort -t, -k1,1n -k2,2n)
  ((${#processors[@]} > 0)) || stop_job blocked "Runs side by side need lscpu and taskset, from util-linux."
  threads_per_core=$((${#processors[@]} / ${#cores[@]}))
}

# All lanes get as many processors, since a program may start one thread for each.
start_lanes() {
  local processors=() threads_per_core share next IFS=,
  find_processors
  ((lanes <= ${#processors[@]})) || lanes=${#processors[@]}
  share=$((${#processors[@]} / lanes))
  ((share < threads_per_core)) || share=$((share - share % threads_per_core))
  mkdir -- "$claims" || stop_job blocked "Cannot write to $root/${claims%/*}: the disk may be full."
  for ((next = 0; next < lanes; next++)); do
    set -- "${processors[*]:next*share:share}"
    REPRISE_JOB=$job_token taskset -c "$1" "$BASH" "$0" "$tasks" "$element" "$SECONDS" "$next" "$lanes" "$1" &
    lane_pids+=($!)
  done
}

run_lanes() {
  local next lines
  start_lanes
  wait "${lane_pids[@]}"
  for next in "${!lane_pids[@]}"; do
    mapfile -t lines 2>/dev/null <"$claims/lane-$next.end" || on_signal
    [[ ${lines[0]} == "done" ]] || ending=${lines[0]}
    # Each lane may have met the same obstacle.
    [[ ${messages[*]} == *"${lines[*]:1}"* ]] || messages+=("${lines[@]:1}")
  done
  rm -rf -- "$claims"
}

end_lanes() {
  ((${#lane_pids[@]} > 0)) || return 0
  kill -TERM "${lane_pids[@]}" 2>/dev/null
  wait "${lane_pids[@]}"
  rm -rf -- "$claims"
}

# usage: become_lane NUMBER OF PROCESSORS
become_lane() {
  lanes=$2 lane_processors=$3 end_record=$claims/lane-$1.end
  [[ -n ${SLURM_JOB_ID-} ]] || return 0
  # A step would otherwise hold all the job's processors and memory, and the next would wait for it.
  unset SLURM_NTASKS_PER_NODE SLURM_MEM_PER_CPU
  export SLURM_EXACT=1 SLURM_MEM_PER_NODE=0
  # Hydra would start its ranks in a step that has one processor.
  [[ ${SLURM_JOB_NUM_NODES-} != 1 ]] || export HYDRA_LAUNCHER=fork I_MPI_HYDRA_BOOTSTRAP=fork
}

claim_run() {
  local claim=$claims/${cell_folder##*/}-${run_name##*/} status
  [[ -n $lane ]] || return 0
  set -o noclobber
  true 2>/dev/null >"$claim"
  status=$?
  set +o noclobber
  [[ -e $claim ]] || cannot_write
  return "$status"
}
