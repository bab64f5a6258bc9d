# shellcheck shell=bash disable=SC2154,SC2034 # The runner's parts share their variables.
# Gives an attempt its files, and checks afterwards that it read what the cell's other runs did.
# The giver, the recorder and the sealer do the work; recorder/run_places.h explains the mirror.

readonly SEAL_TRY_AGAIN=3 SEAL_STOP_CELL=4 SEAL_SOMETHING_CHANGED=5

# Sets work to the current folder of the attempt $1.
name_work() {
  work=$1/work
  [[ -z $recorder ]] || work=$1/mirror${folder%/}
}

# Sets places to what the recorder has to know, with the further flags $1. A printer may follow it.
describe_places() {
  printf -v places '%s\x1f' "${is_frozen:+f}${follow_up:+u}${tracer:+r}$1" "$root" "$attempt" "${folder%/}" "$packed_files"
}

link_data() {
  local i
  for i in "${!link_names[@]}"; do
    mkdir -p -- "$(dirname -- "$work/${link_names[i]}")" &&
      ln -sT -- "${link_targets[i]}" "$work/${link_names[i]}" || return
  done
}

fill_work() {
  { [[ -z $inputs ]] || cp -R --reflink=auto ${is_frozen:+"--preserve=mode,timestamps"} -- "$root/$inputs/." "$work"; } &&
    link_data && { [[ -z $is_frozen$own_program ]] || give_what_is_not_asked_for; }
}

call_giver() {
  [[ -n $giver ]] || return 0
  describe_places ''
  REPRISE_PLACES=$places "$root/$giver" "$@"
}

give_what_is_not_asked_for() {
  call_giver start "${is_frozen:+$root/$inputs}" "${large_inputs:+$root/$large_inputs}" \
    "${own_program:+$work/$own_program}"
}

# Has the run call its own copy of the program, by the name that the user gave. The tracer knows a
# copy of the original by its time, which one that is among the inputs has yet to get.
take_own_program() {
  [[ -n $own_program ]] || return 0
  run_command[0]=${launcher_sets_folder:+$work/}$own_program
  [[ -n $is_frozen$is_replay || -z $inputs || ! -e $root/$inputs/$own_program ]] ||
    touch -r "$folder/$own_program" -- "$work/$own_program"
}

# Adds to places who the runner's own child is. recorder/printer.h explains the words.
add_printer() {
  if [[ -n $script ]]; then
    places+='script stdout stderr'
  elif starts_directly; then
    places+='0 own stderr'
  fi
}

# For a script, or a program that needs no launcher. LD_PRELOAD cannot escape spaces and colons.
preload_recorder() {
  local descriptor path=$root/$recorder
  if [[ $path == *[[:space:]:]* ]]; then
    exec {descriptor}<"$path"
    path=/proc/$BASHPID/fd/$descriptor
  fi
  describe_places "${script:+s}"
  add_printer
  export REPRISE_PLACES=$places LD_PRELOAD=$path${LD_PRELOAD:+:$LD_PRELOAD}
}

# Returns 0 if the attempt belongs to its cell, and else one of the SEAL codes with a seal_reason.
seal_attempt() {
  local status copies=small
  if [[ -z $recorder ]]; then
    # Few programs check their writes. Only a pattern writes nothing.
    [[ ${run_command[0]} == "$root"/store/builds/* ]] || ! has_no_room || cannot_write
    return 0
  fi
  describe_places ''
  add_printer
  [[ $keep == all || ($keep == outputs && ${#outputs[@]} == 0) ]] || copies=none
  [[ -z $is_replay ]] || copies=all
  seal_reason=$(REPRISE_RUN=$run REPRISE_SEED=$seed "$root/$sealer" "$places" "$cell_folder" "$started_us" \
    "${inputs:+$root/$inputs}" "${large_inputs:+$root/$large_inputs}" "$copies" "${changed_variables[@]}" 2>&1)
  status=$?
  case $status in
    0 | "$SEAL_STOP_CELL" | "$SEAL_SOMETHING_CHANGED") ;;
    "$SEAL_TRY_AGAIN")
      say "$cell_id $run_name starts again: $seal_reason"
      call_giver finish-copies
      ;;
    *) stop_job blocked "$cell_id $run_name could not be stored, and the disk may be full. $seal_reason" ;;
  esac
  return "$status"
}
