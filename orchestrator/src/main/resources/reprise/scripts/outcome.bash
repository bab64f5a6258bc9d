# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# Decides how an attempt ended, and whether that says anything about the program.

# Exit code 0 proves nothing: a wrong launcher and an unloaded tracer both give it.
judge_outcome() {
  local all=("$attempt"/traces/rank-*)
  local of_world=("$attempt"/traces/rank-*-of-"$processes".*)
  local closed=("$attempt"/traces/rank-*-of-"$processes".*.{closed,cut})
  if ((exit_code == 124 || exit_code == 137)) && ((0 < timeout_ms && timeout_ms * 1000 <= elapsed_us)); then
    outcome=timeout
  elif ! starts_directly && [[ ! -e $attempt/rank-started ]]; then
    outcome=unstarted
  elif ((exit_code != 0)); then
    outcome="exit"
  elif [[ -n $success ]] && ! grep -qaP -e "$success" -- "$attempt"/std{out,err}.log; then
    outcome=unsuccessful
  elif [[ -z $tracer ]]; then
    outcome=finished
  elif ((${#all[@]} == 0)); then
    outcome=untraced
  elif ((${#of_world[@]} < ${#all[@]})); then
    outcome=wrong_world
  elif ((${#all[@]} > processes)); then
    outcome=many_worlds
  elif ((${#closed[@]} < processes)); then
    outcome=unfinished
  else
    outcome=finished
  fi
}

memory_noted_at=-1

note_memory_kills() {
  [[ $(</proc/vmstat) =~ oom_kill\ ([0-9]+) ]]
  memory_kills=${BASH_REMATCH[1]-} memory_noted_at=$SECONDS
}

has_no_room() {
  ! head -c 1M /dev/zero 2>/dev/null >"$attempt/room" || ! rm -- "$attempt/room"
}

disk_is_full() {
  grep -qE 'No space left on device|Disk quota exceeded' "$attempt/stderr.log" || has_no_room
}

# A trace that was cut short for another reason is published, and the verdict says so.
stop_if_trace_met_full_disk() {
  local cut=("$attempt"/traces/*.cut)
  ((${#cut[@]} == 0)) || ! has_no_room || cannot_write
}

# The kernel's count covers this node; Slurm reports on the others.
ran_out_of_memory() {
  local before=$memory_kills
  note_memory_kills
  [[ $outcome == exit && $memory_kills != "$before" ]] ||
    grep -qE 'slurmstepd.*oom.kill' "$attempt/stderr.log"
}

# After a lost node, or with a wrong option, the launcher fails whatever it is asked to start.
launcher_is_broken() {
  local exit_code now_us
  if [[ $outcome == unstarted ]]; then
    launcher_said=$(tail -n 12 -- "$attempt/stderr.log")
    return 0
  fi
  print_rescue_script >"$attempt/rescue.sh" || cannot_write
  launch 60 /dev/null "${launcher[@]}" "${container[@]}" bash -p "$attempt/rescue.sh" \
    >"$attempt/probe.log" 2>&1
  launcher_said=$(tail -n 12 -- "$attempt/probe.log")
  rm -f -- "$attempt"/{probe.log,rescue.sh}
  ((exit_code != 0))
}

stop_unless_program_failed() {
  # A cancel or a time limit can reach the ranks a moment before it reaches this script.
  sleep 1
  if disk_is_full; then
    stop_job blocked "$cell_id $run_name ran out of disk space. $(tail -n 3 -- "$attempt/stderr.log")"
  elif ran_out_of_memory; then
    stop_job memory "$cell_id $run_name was killed for lack of memory."
  elif launcher_is_broken; then
    stop_job launcher "The launcher cannot start processes: ${launcher[*]}"$'\n'"$launcher_said"
  fi
}
