# shellcheck shell=bash disable=SC2034 # The script that sources this reads the results.
# Tells a launcher's options from the programs that it starts. Planning uses this for a typed line,
# and launch.bash for the line in a user's script.

# An option that is in none of these lists has a value unless a program follows it.
readonly SETS_PARAMETER='^--?(g?mca|prtemca|pmixmca|omca)$'
readonly SETS_VARIABLE='^--?g?env$'
readonly TAKES_VALUE='^(-[xfNpAJ]|--?(host|hosts|hostfile|machinefile|rankfile|(map|bind|rank)-(by|to)|wd|wdir|chdir|path|iface|launcher|bootstrap|g?envlist|mpi|partition|account|job-name|qos|constraint|nodelist|cpu-bind|distribution|export|output|error|output-filename|display))$'
readonly TAKES_NONE='^--?((no)?oversubscribe|allow-run-as-root|use-hwthread-cpus|report-bindings|(tag|timestamp)-output|prepend-rank|g?env(all|none)|verbose|label|exclusive|overlap|unbuffered|v)$'
readonly NAMES_PROGRAM_FILE='^--?(app|configfile)$'

is_program() {
  local found
  found=$(type -P -- "$1") && [[ -f $found && -x $found ]]
}

# Sets counts_ranks to the options that give the number of ranks, which differ between launchers.
choose_count_options() {
  case ${1##*/} in
    srun | flux) counts_ranks='-n|--ntasks' ;;
    jsrun) counts_ranks='-n|--nrs' ;;
    aprun) counts_ranks='-n|--pes' ;;
    *) counts_ranks='--?np|--?n|-c' ;;
  esac
}

# A value such as "node" can be the name of a program too. The number of ranks is then still to come.
starts_program() {
  local word
  is_program "${words[$1]}" || return
  [[ -z $count && ${words[$1]} != */* && ${words[$1 + 1]-} == -* ]] || return 0
  for word in "${words[@]:$1+1}"; do
    [[ ! $word =~ ^($counts_ranks)(=?[0-9]+)?$ ]] || return
  done
}

# Sets values to the number of words that belong to the option at $1.
count_values() {
  local option=${words[$1]} next=${words[$1 + 1]--}
  if [[ ${words[0]##*/} == flux && $option == -x ]]; then
    values=0
  elif [[ $option =~ $SETS_PARAMETER ]]; then
    values=2
  elif [[ $option =~ $SETS_VARIABLE ]]; then
    [[ $next == *=* ]] && values=1 || values=2
  elif [[ $option =~ $TAKES_VALUE ]]; then
    values=1
  elif [[ $option == *=* || $option =~ $TAKES_NONE || $next == -* ]] || starts_program $(($1 + 1)); then
    values=0
  else
    values=1
  fi
}

# Puts the lines of a file of programs in place of the option at $1 that names it.
insert_program_file() {
  local line inserted=()
  while read -ra line || ((${#line[@]} > 0)); do
    [[ ${line[0]-#} == \#* ]] || inserted+=(${inserted[0]+:} "${line[@]}")
  done <"${words[$1 + 1]}"
  words=("${words[@]:0:$1}" "${inserted[@]}" "${words[@]:$1+2}")
}

# usage: read_launcher_line LAUNCHER WORD...
# Sets words to the line, and roles to what each word is: launcher, count, program, argument or
# colon. Sets ranks to their number in all, or to nothing if the line does not tell.
read_launcher_line() {
  local at=1 values count='' counts=() counts_ranks role=launcher
  words=("$@") roles=(launcher)
  choose_count_options "$1"
  [[ ${1##*/} != flux ]] || roles+=(launcher) at=2
  while ((at < ${#words[@]})); do
    values=0
    if [[ $role == argument && ${words[at]} == : ]]; then
      roles+=(colon) role=launcher count=
    elif [[ $role == argument ]]; then
      roles+=(argument)
    elif [[ ${words[at]} != -* ]]; then
      roles+=(program) counts+=("$count") role=argument
    elif [[ ${words[at]} =~ $NAMES_PROGRAM_FILE && -f ${words[at + 1]-} ]]; then
      insert_program_file "$at"
      continue
    elif [[ ${words[at]} =~ ^($counts_ranks)=?([0-9]+)$ ]]; then
      roles+=(count) count=${BASH_REMATCH[2]}
    elif [[ ${words[at]} =~ ^($counts_ranks)$ ]]; then
      roles+=(count count) count=${words[at + 1]-} values=1
    else
      count_values "$at"
      while ((${#roles[@]} <= at + values)); do roles+=(launcher); done
    fi
    at=$((at + 1 + values))
  done
  ranks=${counts[0]-}
  for count in "${counts[@]:1}"; do
    [[ $ranks$count != *[!0-9]* && -n $ranks && -n $count ]] && ranks=$((10#$ranks + 10#$count)) || ranks=
  done
}
