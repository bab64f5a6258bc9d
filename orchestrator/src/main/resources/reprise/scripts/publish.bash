# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# Puts an attempt's folder in order, and publishes it by one rename.

cpu_model=$(grep -m1 -iE '^(model name|cpu|cpu part)\s*:' /proc/cpuinfo)

print_record() {
  local setting zone
  printf -v zone '%(%z)T' -1
  for setting in "${run_environment[@]}"; do
    [[ $setting != TZ=* ]] || zone=$(env "$setting" date +%z)
  done
  printf '%s\n' format=2 "outcome=$outcome" "exit_code=$exit_code" "seed=$seed" \
    "started_us=$started_us" "elapsed_us=$elapsed_us" "timeout_ms=$timeout_ms" \
    "trace_bytes=$trace_bytes" "ranks_out_of_room=${#out_of_room[@]}" "launch=$launch" \
    "host=$HOSTNAME" "cpu=${cpu_model#*: }" "launcher=$launcher_name" "linkage=$linkage" \
    "parallel=$lanes" "processors=$lane_processors" "zone=$zone" "attempt=${attempt##*/}"
}

# The outputs' digests are taken before any file goes.
keep_only_what_is_wanted() (
  local pattern match file files=() IFS=
  shopt -s globstar
  cd "$attempt/work" && mkdir ../kept || exit
  for pattern in "${outputs[@]:-*}"; do
    for match in $pattern; do
      for file in "$match" "$match"/**; do [[ ! -f $file ]] || files+=("$file"); done
    done
  done
  for file in "${files[@]}"; do
    sha256sum -z -- "$file" || exit
    [[ $keep == none ]] || cp -lf --parents -- "$file" ../kept || exit
  done >../outputs.sha256
  cd .. && chmod -R u+w work && rm -r work && mv kept work
)

join_traces() {
  (cd "$attempt/traces" && exec cat -- rank-* thread-* >../trace.bin) &&
    trace_bytes=$(stat -c %s -- "$attempt/trace.bin")
}

publish_attempt() {
  local target=$cell_folder/$run_name trace_bytes=0 out_of_room=("$attempt"/traces/rank-*.cut)
  local signs=("$attempt"/traces/{backtrace,departed}-*)
  local scaffolding=("$attempt"/{rank.sh,script.sh,launch.sh,launches,launch-status,caught-launcher,rank-started})
  if [[ $outcome == finished ]]; then
    [[ -z $tracer ]] || join_traces || return
    [[ $keep == all ]] || keep_only_what_is_wanted || return
    scaffolding+=("$attempt/traces")
  else
    [[ -n $follow_up ]] || printf -v target '%s/failed/%s.launch-%04d' "$cell_folder" "$run_name" "$launch"
    mkdir -p -- "${target%/*}" || return
    ((${#signs[@]} == 0)) || mv -- "${signs[@]}" "$attempt" || return
    scaffolding+=("$attempt"/traces/{addresses,printed-,debug-,stalled}*)
  fi
  { starts_directly || rm -rf -- "${scaffolding[@]}"; } && print_record >"$attempt/run.txt" || return
  if mv -T -- "$attempt" "$target" 2>/dev/null; then
    attempt=
    say "$cell_id $run_name $outcome"
  else
    # Another job was first.
    [[ -d $target ]] && discard_attempt
  fi
}
