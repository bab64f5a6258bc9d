# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# Makes the runs that the analysis has asked for, and replays. Both follow a request in the cell's
# folder, which FollowUpFolder.java writes.

# usage: trace_follow_ups NAME...
trace_follow_ups() {
  local run request began program_stamp=
  verify_environment || return
  for follow_up; do
    request=$cell_folder/follow-ups/requests/$follow_up
    run_name=follow-ups/$follow_up plan=''
    if ! claim_run || [[ -d $cell_folder/$run_name ]]; then continue; fi
    ! time_is_short || stop_job deadline "A job stopped before its time limit, with follow-up runs left."
    read -r run timeout_ms holds <"$request/request.txt" || continue
    [[ ! -e $request/folder ]] || recorded_folder=$(<"$request/folder")
    [[ ! -e $request/plan.bin ]] || plan=$request/plan.bin
    began=$SECONDS
    { verify_program && attempt_run; } || break
    rm -rf -- "$request"
    ((SECONDS - began < longest_run)) || longest_run=$((SECONDS - began + 1))
  done
  tidy_cell
}

# usage: replay FOLDER NAME [DEBUGGED_RANK]    The folder stands in for the cell's, which is not touched.
replay() {
  cell_folder=$root/$1 debugged_rank=${3-} is_replay=yes
  verified_files=() verified_digests=() changed_variables=() keep=all
  trace_follow_ups "$2"
}

is_replay=

# A replay takes the programs in a typed line's folder as they are now, since they may be rebuilt.
take_rebuilt_programs() {
  local program
  [[ -n $is_replay && -n $is_frozen ]] || return 0
  while IFS= read -rd '' program; do
    [[ ! -f $folder/$program || ! -x $folder/$program ]] ||
      cp --remove-destination --preserve=mode,timestamps -- "$folder/$program" "$work/$program" || return
  done < <(find "$work" -type f -executable -printf '%P\0')
}

# The tracer has then ended the run itself.
has_left_plan() {
  local signs=("$attempt"/traces/departed-*)
  ((${#signs[@]} > 0))
}

link_held_values() {
  [[ -z $follow_up || ! -d $request/held ]] || ln -s -- "$request/held" "$attempt/held"
}

print_follow_up_settings() {
  [[ -z $plan ]] || printf 'export REPRISE_PLAN=%q\n' "$plan"
  [[ -z $debugged_rank ]] || printf 'export REPRISE_DEBUGGED_RANK=%q\n' "$debugged_rank"
  [[ $holds != *threads* ]] || echo 'export OMP_NUM_THREADS=1 OMP_THREAD_LIMIT=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1'
  # The C library fills fresh memory with the complement, except what it hands out from its cache.
  [[ $holds != *memory* ]] || echo 'export GLIBC_TUNABLES=glibc.malloc.perturb=255:glibc.malloc.tcache_count=0; fixes_addresses=yes'
}
