# shellcheck shell=bash disable=SC2154 # The attempt's launch.sh sets the variables and arguments.
# Starts ranks for a user's script: as $REPRISE_LAUNCH, or in place of a launcher that the script
# has called itself, which the recorder has caught.

source "${BASH_SOURCE[0]%/*}/launcher_line.bash" || exit

# usage: follow_diversion AT PATH    What a follow-up run has made elsewhere, such as a list of hosts,
# lies in its mirror. The launcher has no recorder to lead it there.
follow_diversion() {
  local opened
  [[ -d $attempt/mirror/.diverted && (-f $2 || -d $2) ]] && opened=$(readlink /proc/self/fd/0 <"$2") &&
    [[ $opened == */mirror/.diverted/* ]] && words[$1]=${words[$1]%"$2"}$opened
}

# Looking at a file gives it to the run, and opening it makes it an input.
read_launchers_files() {
  local at file
  for ((at = 1; at < ${#words[@]}; at++)); do
    file=${words[at]#-*=}
    [[ ${roles[at]} != launcher || $file == -* || ! -f $file ]] || : <"$file"
    [[ ${roles[at]} != launcher || $file != /* ]] || follow_diversion "$at" "$file"
  done
}

# Open MPI takes these as defaults, so they never contradict the script's own options.
allow_more_ranks_than_cores() {
  [[ ${words[*],,} != *nooversubscribe* ]] || return 0
  export OMPI_MCA_rmaps_base_oversubscribe=${OMPI_MCA_rmaps_base_oversubscribe-1}
  export PRTE_MCA_rmaps_default_mapping_policy=${PRTE_MCA_rmaps_default_mapping_policy-:oversubscribe}
}

# Sets launcher to the words before the first program, and program to that.
put_ranks_before_programs() {
  local at
  command=() program=''
  for at in "${!words[@]}"; do
    if [[ ${roles[at]} == program ]]; then
      if [[ -z $program ]]; then
        launcher=("${command[@]}") program=${words[at]}
        [[ -n $ranks || -z $usual_ranks ]] || command+=(-n "$usual_ranks")
      fi
      command+=("${start_rank[@]}" --caught)
    fi
    command+=("${words[at]}")
  done
}

# Sets number and folder. Launches that a script starts side by side each get their own.
take_number() {
  for ((number = 1; ; number++)); do
    folder=$attempt/traces/launch-$number
    [[ ! -e $folder ]] || continue
    mkdir -- "$folder" 2>/dev/null && return
    [[ -e $folder ]] || exit
  done
}

# Sets plan to that of the recorded launch with this line, or else of the next that none has taken.
take_plan() {
  local - pass at
  set -o noclobber
  plan=none
  for pass in same any; do
    for at in "${!recorded_plans[@]}"; do
      [[ $pass == any || ${recorded_lines[at]} == "$whole_line" ]] || continue
      true 2>/dev/null >"$attempt/traces/taken-$at" && plan=${recorded_plans[at]} && return
    done
  done
}

# What the launcher reads is MPI's own. Each rank loads the recorder again.
leave_recorder() {
  local library libraries kept=
  IFS=': ' read -ra libraries <<<"${LD_PRELOAD-}"
  for library in "${libraries[@]}"; do
    [[ $library -ef $recorder ]] || kept+=${kept:+:}$library
  done
  export LD_PRELOAD=$kept REPRISE_PLACES=
  [[ -n $kept ]] || unset LD_PRELOAD
}

readonly KILLED_BY_SIGNAL=128 BROKEN_PIPE=141

# shellcheck disable=SC2317,SC2329 # A trap calls it.
pass_on() {
  was_signalled=yes is_waiting=yes
  kill "-$1" "$launcher_pid" 2>/dev/null
}

# Sets status. The script's signals are meant for the launcher.
run_launcher() {
  local signal
  was_signalled='' is_waiting=yes
  # Only a simple command would have interrupts ignored for being in the background.
  { exec "${command[@]}"; } <&0 &
  launcher_pid=$!
  for signal in INT TERM HUP USR1 USR2; do
    # shellcheck disable=SC2064 # The signal's name is meant to be filled in now.
    trap "pass_on $signal" "$signal"
  done
  while [[ -n $is_waiting ]]; do
    is_waiting=
    wait "$launcher_pid"
    status=$?
  done
}

# A pipe loses the status, and so does a job script without `set -e`. Where $REPRISE_LAUNCH stands
# alone, `|| true` may still accept an exit code.
failure_may_go_unseen() {
  ((status != 0 && status != BROKEN_PIPE)) && [[ -z $was_signalled ]] &&
    [[ ${1-} == --caught || -p /dev/stdout || $status -gt $KILLED_BY_SIGNAL ]]
}

# Tells the ranks in which log each of the launcher's streams ends, if the script has not taken it.
add_logs() {
  local descriptor log
  for descriptor in 1 2; do
    for log in stdout stderr taken; do
      [[ ! /dev/fd/$descriptor -ef $attempt/$log.log ]] || break
    done
    start_rank+=("$log")
  done
}

if [[ ${1-} == --caught ]]; then
  read_launcher_line "${@:2}"
  if [[ " ${words[*]} " == *' --multi-prog '* ]]; then
    echo "reprise: --multi-prog hides the programs from Reprise; start a script that looks at \$SLURM_PROCID" >&2
    exit 2
  fi
  read_launchers_files
  [[ -z $shares_machine ]] || allow_more_ranks_than_cores
fi
leave_recorder
# A question such as --version starts nothing.
[[ ${1-} != --caught || ${roles[*]} == *program* ]] || exec "${words[@]}"

whole_line="$PWD $*"
whole_line=${whole_line//"$attempt"/}
take_number
take_plan
start_rank+=("$number" "$plan")
add_logs
command=("${launcher[@]}" "${start_rank[@]}" "$@") program=${1-}
[[ ${1-} != --caught ]] || put_ranks_before_programs
# MpiLaunch.java reads these.
printf '%s\0' "$whole_line" "${program##*/}" "${launcher[@]}" >"$folder/line"
{ export -p && printf 'cd -- %q\n' "$PWD"; } >"$folder/surroundings"
echo "+$number" >>"$attempt/traces/order"
run_launcher
echo "-$number" >>"$attempt/traces/order"
! failure_may_go_unseen "$@" || echo "$status" >"$folder/status"
exit "$status"
